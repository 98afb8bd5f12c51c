#include "Core/Amplitude/detail/CurrentSum.h"

namespace bt::amplitude {

CurrentSum::CurrentSum(Assembler& assembler, Externals& externals, const SpinChoice& spins, LegSet legs,
                       Kind kind)
    : assembler_{assembler},
      externals_{externals},
      spins_{spins},
      legs_{legs},
      isSpinor_{kind == Kind::spinor} {
  parts_[0] = assembler.reserve(kind == Kind::complexVector ? 2 * size() : size());
  parts_[1] = isSpinor_ ? assembler.reserve(size()) : parts_[0] + size();
}

CurrentSum::CurrentSum(Assembler& assembler, Externals& externals, const SpinChoice& spins, LegSet legs,
                       Place amplitude)
    : assembler_{assembler},
      externals_{externals},
      spins_{spins},
      legs_{legs},
      parts_{amplitude, amplitude + spins.statesOf(legs)} {}

void CurrentSum::add(Step step, int part, int parts) {
  step.out = parts_[part];
  step.adds = written_[part];
  assembler_.add(step);
  written_[part] = written_[part + parts - 1] = true;
}

void CurrentSum::addMultilinear(Step step, std::initializer_list<const Current*> inputs) {
  unsigned complexInputs = 0;
  int count = 0;
  for (const Current* input : inputs) {
    step.in[count] = input->parts[0];
    step.states[count] = bitsOf(*input);
    step.values[0] *= input->sign;
    complexInputs |= (input->parts[1].exists() ? 1U : 0U) << count++;
  }
  if (std::has_single_bit(complexInputs)) {
    // Real or imaginary is then one more bit of the state, in the input as in the result.
    step.states[std::countr_zero(complexInputs)] |= spins_.statesOf(legs_);
    add(step, 0, 2);
    return;
  }
  for (unsigned imaginary = 0; imaginary <= complexInputs; ++imaginary) {
    if ((imaginary & ~complexInputs) == 0) {
      Step term = step;
      for (int input = 0; input < count; ++input) {
        term.in[input] = inputs.begin()[input]->parts[imaginary >> input & 1];
      }
      const int powerOfI = std::popcount(imaginary);
      term.values[0] *= powerOfI < 2 ? 1 : -1;
      add(term, powerOfI % 2, 1);
    }
  }
}

void CurrentSum::addSlash(const Current& vector, const Current& spinor, int half, double sign) {
  if (!vector.exists() || !spinor.parts[half].exists()) {
    return;
  }
  const double factor = sign * vector.sign * spinor.sign;
  add({.operation = vector.parts[1].exists() ? Operation::complexSlash : Operation::slash,
       .in = {vector.parts[0], spinor.parts[half], vector.parts[1]},
       .states = {bitsOf(vector), bitsOf(spinor)},
       .values = {factor, half == leftHanded ? factor : -factor}},
      1 - half, 1);
}

void CurrentSum::addSource(const Current& a, const Current& b, double sign) {
  for (const auto& [first, second] : {std::pair{&a, &b}, std::pair{&b, &a}}) {
    if (first->parts[leftHanded].exists() && second->parts[rightHanded].exists()) {
      add({.operation = Operation::source,
           .in = {first->parts[leftHanded], second->parts[rightHanded]},
           .states = {bitsOf(*first), bitsOf(*second)},
           .values = {sign * a.sign * b.sign}},
          0, 2);
    }
  }
}

namespace {

/// The last input of a step is that of its inner loop, so it should be the longest.
bool isLonger(const SpinChoice& spins, const Current& a, const Current& b) {
  const auto length = [&](const Current& current) {
    return spins.statesOf(current.legs) * (!current.isSpinor && current.parts[1].exists() ? 2 : 1);
  };
  return length(a) > length(b);
}

}  // namespace

void CurrentSum::addThreeGluons(const Current& a, const Current& b) {
  const bool swaps = isLonger(spins_, a, b);
  const Current& outer = swaps ? b : a;
  const Current& inner = swaps ? a : b;
  addMultilinear({.operation = Operation::threeGluons,
                  .in = {Place{}, Place{}, externals_.momentum(outer.legs), externals_.momentum(inner.legs)},
                  .values = {swaps ? 1.0 : -1.0}},
                 {&outer, &inner});
}

void CurrentSum::addFourGluons(const Current& a, const Current& b, const Current& c) {
  const bool swaps = isLonger(spins_, a, c);
  addMultilinear({.operation = Operation::fourGluons, .values = {-1}},
                 {swaps ? &c : &a, &b, swaps ? &a : &c});
}

void CurrentSum::addVectorProduct(const Current& a, const Current& b) {
  const bool swaps = isLonger(spins_, a, b);
  addMultilinear({.operation = Operation::vectorProduct, .values = {1}}, {swaps ? &b : &a, swaps ? &a : &b});
}

void CurrentSum::addSpinorProduct(const Current& opening, const Current& closing) {
  const bool swaps = isLonger(spins_, opening, closing);
  const Current& outer = swaps ? closing : opening;
  const Current& inner = swaps ? opening : closing;
  for (const int half : {leftHanded, rightHanded}) {
    if (outer.parts[half].exists() && inner.parts[half].exists()) {
      add({.operation = Operation::spinorProduct,
           .in = {outer.parts[half], inner.parts[half]},
           .states = {bitsOf(outer), bitsOf(inner)},
           .values = {((half == leftHanded) != swaps ? 1 : -1) * outer.sign * inner.sign}},
          0, 2);
    }
  }
}

Current CurrentSum::amputated() const {
  return {.legs = legs_,
          .isSpinor = isSpinor_,
          .parts = {written_[0] ? parts_[0] : Place{}, written_[1] ? parts_[1] : Place{}}};
}

Current CurrentSum::propagated(bool isTop) {
  Current current = amputated();
  const int lastState = spins_.statesOf(legs_) - 1;
  if (!isSpinor_) {
    assembler_.add({.operation = Operation::scaleVectors,
                    .out = parts_[0],
                    .in = {parts_[0], externals_.pole(legs_)},
                    .states = {written_[1] ? 2 * lastState + 1 : lastState}});
  } else if (isTop) {
    for (const int half : {leftHanded, rightHanded}) {
      if (!written_[half]) {
        assembler_.add({.operation = Operation::clear, .out = parts_[half], .numbers = {size()}});
      }
    }
    const StandardModel& model = externals_.model();
    assembler_.add({.operation = Operation::topPropagator,
                    .out = parts_[leftHanded],
                    .in = {parts_[rightHanded], externals_.momentum(legs_),
                           externals_.pole(legs_, model.topMass, model.topWidth)},
                    .states = {lastState},
                    .values = {model.topMass, model.topWidth}});
    current.parts = parts_;
  } else {
    // -Kslash / K^2, in place on the one half that there is, which becomes the other.
    const int half = written_[leftHanded] ? leftHanded : rightHanded;
    assembler_.add({.operation = Operation::slash,
                    .out = parts_[half],
                    .in = {externals_.inverseMomentum(legs_), parts_[half]},
                    .states = {0, lastState},
                    .values = {-1, half == leftHanded ? -1.0 : 1.0}});
    std::swap(current.parts[leftHanded], current.parts[rightHanded]);
  }
  return current;
}

}  // namespace bt::amplitude
