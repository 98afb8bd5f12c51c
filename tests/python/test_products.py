"""Products out to NumPy, Awkward, hist and ROOT files, and arrays in."""

import gc
import pickle
from pathlib import Path
from typing import Any

import awkward as ak
import h5py
import numpy as np
import pytest
import uproot

import bunchtrain
from bunchtrain import Arrays, Batch, InputError, Job, Product
from tests.python.jobs import gun, tracking


@pytest.fixture(scope="module")
def events() -> Batch:
    return tracking().collect()


def test_batches_come_in_order_and_hold_what_the_writer_writes(tmp_path: Path) -> None:
    batches = list(tracking(batch_size=3, threads=2).replace("hdf5.json").batches(out=tmp_path))
    assert [batch.events for batch in batches] == [3, 3, 3, 2]
    joined = Batch.join(batches)
    assert joined.event_numbers.tolist() == list(range(11))
    with h5py.File(tmp_path / "events.h5") as file:
        for name, product in joined.items():
            for column, values in product.items():
                assert np.array_equal(values, file[f"products/{name}/{column}"]), column
    assert len(joined["tracks"].chi2) > 300
    assert joined["tracks"].units["q_over_pt"] == "1/GeV"


@pytest.mark.parametrize("backend", ["cpu", "emulated"])
def test_views_are_no_copies_and_outlive_their_job(backend: str, events: Batch) -> None:
    batch = next(tracking(backend=backend, batch_size=11).batches())
    view, unread = batch["tracks"].phi, batch["seeds"]
    assert np.shares_memory(view, batch["tracking.tracks"]["phi"])
    del batch
    gc.collect()
    tracking(backend=backend, seed=5).collect()  # would take over freed memory
    assert np.array_equal(view, events["tracks"].phi)
    assert unread == events["seeds"]
    with pytest.raises(ValueError, match="read-only"):
        view[0] = 1


def test_wrong_names_say_what_was_meant(events: Batch) -> None:
    with pytest.raises(KeyError, match=r"tracking\.tracks"):
        events["tracking.track"]
    assert 0 not in events["tracks"]  # type: ignore[comparison-overlap]
    with pytest.raises(AttributeError, match="did you mean 'chi2'"):
        _ = events["tracks"].chi
    with pytest.raises(InputError, match="unknown product"):
        tracking().collect("track")
    assert list(tracking().collect("tracks")) == ["tracking.tracks"]


def test_a_name_that_is_a_products_label_too_means_that_product(events: Batch) -> None:
    assert (events["hits"].type, events["hit_truth"].type) == ("Hits", "HitTruth")
    with pytest.raises(KeyError, match="could mean"):
        gun(modules={"other": {"type": "ParticleGun"}}).collect()["particles"]


def test_columns_keep_their_values_when_a_loop_lets_go_of_other_views(events: Batch) -> None:
    """A loop that waits for a job of several threads evicts what it has read."""
    sums = [(batch["tracks"].chi2.sum(), batch) for batch in tracking(threads=2, batch_size=1).batches()]
    assert all(total == batch["tracks"].chi2.sum() for total, batch in sums)
    assert Batch.join(batch for _, batch in sums) == events


def test_awkward_arrays_share_the_memory_and_come_back_whole(events: Batch) -> None:
    tracks = events["tracks"]
    array = events.to_awkward().tracking_tracks
    assert np.shares_memory(ak.to_numpy(ak.flatten(array.phi)), tracks.phi)
    first, end = tracks["hits/offsets"][tracks.offsets[2] + 1 :][:2]
    assert array[2, 1].hits.hit.tolist() == tracks["hits/hit"][first:end].tolist()
    for product in events.values():
        assert Product(product.type, product.to_awkward(), names=product.names) == product
    good = array[array.chi2 < 15]
    assert ak.array_equal(Product("Tracks", good).to_awkward(), good)
    assert pickle.loads(pickle.dumps(events)) == events


def test_events_without_rows_have_empty_columns() -> None:
    particles = gun(modules={"gun": {"multiplicity": 0}}).collect()["particles"]
    assert (particles.events, particles.px.shape) == (20, (0,))
    assert particles.to_awkward().tolist() == 20 * [[]]


def test_events_and_histograms_go_to_a_root_file(tmp_path: Path, events: Batch) -> None:
    histograms = tracking().histograms() | Job("lep.json", events=200).histograms()
    bunchtrain.write_root(tmp_path / "events.root", tracking(batch_size=4).batches(), histograms)
    with uproot.open(tmp_path / "events.root") as file:
        read = file["events"].arrays()
        assert read.event_number.tolist() == list(range(11))
        assert Product("Tracks", read.tracking_tracks) == events["tracks"]
        for path, histogram in histograms.items():
            stored = file[path.strip("/")]
            np.testing.assert_allclose(stored.values(), np.nan_to_num(histogram.values()))
            assert np.isfinite([*stored.values(flow=True), stored.member("fEntries")]).all()
            assert stored.title == histogram.label
            np.testing.assert_allclose(stored.variances(), np.nan_to_num(histogram.view().variance))
        assert file["validation/efficiency_pt"].axis().member("fTitle").endswith("pT [GeV]")
    assert sum(np.nansum(histogram.values()) > 0 for histogram in histograms.values()) > 20


def test_a_root_file_names_the_weights_and_has_its_table_without_events(tmp_path: Path) -> None:
    job = Job("pp_partons.json", "scale_variations.json", {"modules.hard.process": "p p > e+ e-"}, events=5)
    weighted = job.collect("hard.info")
    bunchtrain.write_root(tmp_path / "new" / "some.root", weighted)
    with uproot.open(tmp_path / "new" / "some.root") as file:
        names = file["names/hard_info_variation"].split("\n")
    assert (names, len(names)) == (weighted["info"].names["variation"], 6)
    nothing = gun(modules={"keep": {"type": "CountFilter", "min": 99}})
    bunchtrain.write_root(tmp_path / "none.root", nothing.batches())
    with uproot.open(tmp_path / "none.root") as file:
        assert file["events"].num_entries == 0


def test_a_failed_export_leaves_no_file(tmp_path: Path) -> None:
    with pytest.raises(InputError):
        bunchtrain.write_root(tmp_path / "events.root", tracking().batches("nothing"))
    with pytest.raises(TypeError, match="not a Product"):
        bunchtrain.write_root(tmp_path / "events.root", gun().collect()["gun"])  # type: ignore[arg-type]
    with pytest.raises(InputError, match="it is a folder"):
        bunchtrain.write_root(tmp_path)
    assert list(tmp_path.iterdir()) == []


def finder_of(hits: Product, seeds: Product) -> Job:
    modules = {"input": Arrays(hits=hits, seeds=seeds), "tracking": {"type": "TrackFinder"}}
    return Job({"setup": {"detector": {"name": "toy-barrel"}}, "modules": modules})


@pytest.mark.parametrize("backend", ["cpu", "emulated"])
def test_hits_and_seeds_from_arrays_give_the_same_tracks(backend: str, events: Batch) -> None:
    hits = {
        name: np.array(values, np.float64 if values.dtype.kind == "f" else np.int64)[::-1].copy()[::-1]
        for name, values in events["hits.hits"].items()
    }
    job = finder_of(Product("Hits", hits), Product("Seeds", events["seeds"].to_awkward()))
    assert job.collect(batch_size=4, backend=backend)["tracks"] == events["tracks"]
    assert job.collect(first_event=9).event_numbers.tolist() == [9, 10]


@pytest.mark.parametrize("value", [-7, 2**31 - 1])
def test_indices_that_point_nowhere_are_counted(value: int, events: Batch) -> None:
    hits, seeds = events["hits.hits"], events["seeds"]
    for job, counter in [
        (finder_of(hits, Product("Seeds", {**seeds, "hits/hit": value})), "invalid_seeds"),
        (finder_of(Product("Hits", {**hits, "layer": value}), seeds), "invalid_hits"),
    ]:
        with pytest.warns(bunchtrain.JobWarning):
            results = job.run()["modules"]["tracking"]["results"]
        assert (results["tracks"], results[counter] > 300) == (0, True)


def electrons(**columns: Any) -> Product:
    beam = {"pdg_id": 11, "charge": -1, "mass": 0.000511, "px": [0.1, 0.2, 0.3], "py": 0, "pz": 0}
    return Product("Particles", beam | {"offsets": [0, 1, 3]} | columns)


def test_particles_from_arrays_shower_as_the_guns_do() -> None:
    job = Job("calorimeter.json", settings={"modules.gun.energy": 0.2}, events=2)
    from_gun = job.collect()
    again = job.collect(modules={"gun": Arrays(particles=from_gun["particles"])})
    assert again["calo_hits"] == from_gun["calo_hits"]
    assert len(again["calo_hits"].energy) > 0

    results = job.run(modules={"gun": Arrays(particles=electrons())})["modules"]["transport"]["results"]
    assert results["deposited_gev"] + results["escaped_gev"] == pytest.approx(0.3, abs=0.002)

    with pytest.raises(bunchtrain.EventError, match=r"event 1.*outside the world") as caught:
        job.run(modules={"gun": Arrays(particles=electrons(x=[0, 0, 1e9]))})
    assert isinstance(caught.value, InputError)
    assert pickle.loads(pickle.dumps(caught.value)).event == 1


@pytest.mark.parametrize(
    ("columns", "error", "message"),
    [
        ({"px": [1.0, 2.0]}, InputError, "'px' has 2 rows"),
        ({"px": np.ones((3, 1))}, InputError, "one dimension"),
        ({"px": [1, np.nan, 1]}, InputError, "'px' holds nan"),
        ({"px": [1, np.inf, 1]}, InputError, "'px' holds inf"),
        ({"px": np.ma.masked_equal([1, 2, 3], 2)}, InputError, "masked"),
        ({"px": ["a", "b", "c"]}, TypeError, "'px' holds float64"),
        ({"pdg_id": 11.5}, TypeError, "'pdg_id' holds int32"),
        ({"pdg_id": 2**40}, InputError, "'pdg_id'"),
        ({"pdgid": 11}, InputError, "did you mean 'pdg_id'"),
        ({"offsets": [0, 3, 1]}, InputError, "never fall"),
        ({"offsets": [1, 3]}, InputError, "start at 0"),
        ({"offsets": []}, InputError, "start at 0"),
        ({"offsets": [-2, -1]}, InputError, "start at 0"),
    ],
)
def test_bad_columns_are_refused(columns: dict[str, Any], error: type[Exception], message: str) -> None:
    with pytest.raises(error, match=message):
        electrons(**columns)


def test_products_that_do_not_fit_are_refused(events: Batch, tmp_path: Path) -> None:
    with pytest.raises(InputError, match="did you mean 'Particles'"):
        Product("Particle", {})
    with pytest.raises(InputError, match="missing: layer"):
        Product("Hits", {"x": [1.0]})
    for holed in ([[{"px": 1.0}], None], [[{"px": 1.0}, None]], [[{"px": 1.0}, {"px": None}]]):
        array = ak.Array(holed)
        for name in ("pdg_id", "charge", "py", "pz", "mass"):
            array[name] = 1
        with pytest.raises(InputError, match=r"None|missing values"):
            Product("Particles", array)
    with pytest.raises(InputError, match="same number of events"):
        Arrays(hits=events["hits.hits"], particles=electrons())
    with pytest.raises(TypeError, match="must be a Product"):
        Arrays(hits=np.ones(3))  # type: ignore[arg-type]
    Job({"modules": {"own": Arrays(particles=electrons())}}).run(tmp_path, events=1)
    with pytest.raises(InputError, match="checksum"):
        Job({"modules": {"own": Arrays(particles=electrons(py=1))}}).run(tmp_path, resume=True)
