#include "Bridge/Lhe/Parsing.h"

#include "Bridge/Lhe/detail/EventParser.h"
#include "Core/Base/Error.h"

namespace bt::lhe {

Products parseEvents(const EventText& text, int first, int count) {
  ProductMaker maker{*text.sample};
  detail::EventParser parser;
  for (const EventText::Place& place : std::span{text.events}.subspan(first, count)) {
    try {
      parser.parse(text, place);
      maker.add(parser.eventWith(text.sample->run.weights));
    } catch (const InputError& error) {
      throw InputError(concat(text.file, ":", parser.line(), ": ", error.what()));
    }
  }
  return maker.finish();
}

}  // namespace bt::lhe
