import gzip
import random
import re
from pathlib import Path

import numpy as np
import pytest

from bunchtrain import Job, yoda
from tests.fuzz.harnesses.yoda import is_refused
from tests.python.jobs import run_script

INPUTS = Path(__file__).parents[1] / "fuzz" / "inputs" / "yoda"
SAMPLE = (INPUTS / "three-types").read_text()


def test_each_type_reads_with_its_flow_bins_masks_and_errors() -> None:
    objects = yoda.parse(SAMPLE)
    assert list(objects) == ["/a b/h", "/REF/A/e", "/A/n[muR=2]"]
    counts, estimate, discrete = objects.values()
    assert (counts.name, counts.label, counts.metadata) == ("/a b/h", "it's: 3", {"kind": "histogram"})
    np.testing.assert_equal(counts.axes[0].edges, [0, 1, 3])
    np.testing.assert_equal(counts.values(flow=True), [1, -2, 3, 7])
    np.testing.assert_equal(counts.variances(flow=True), [1, 4, 5, 49])
    np.testing.assert_equal(estimate.values(), [10, np.nan, 20])
    np.testing.assert_equal(estimate.variances(), [25, np.nan, 4])
    assert dict(zip(discrete.axes[0], discrete.values(), strict=True)) == {2: 0.25, 4: 0.75}


@pytest.mark.parametrize(
    "content",
    [
        gzip.compress(SAMPLE.encode()),
        SAMPLE.replace("\n", "\r\n").encode("utf-8-sig"),
        f"# x\n{SAMPLE}".encode(),
    ],
    ids=["gzip", "windows", "comment"],
)
def test_files_read_however_they_are_saved(tmp_path: Path, content: bytes) -> None:
    (tmp_path / "a.yoda").write_bytes(content)
    read, clean = yoda.read(tmp_path / "a.yoda"), yoda.parse(SAMPLE)
    assert [(h.name, h.label) for h in read.values()] == [(h.name, h.label) for h in clean.values()]
    np.testing.assert_equal([h.values() for h in read.values()], [h.values() for h in clean.values()])


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("END YODA_HISTO1D_V3", "", ":1: /a b/h has no END"),
        ("END YODA_BINNEDESTIMATE<I>_V3", "", ":26: /A/n.* has no END"),
        ("7\t49\t21\t63\t1\n", "", ":1: /a b/h: its edges call for 4 rows, not 3"),
        ("10   -3", "ten  -3", ":13: /REF/A/e: .*'ten'"),
        ("[0, 1, 3]", "[0, 3, 1]", ":1: /a b/h: "),
        ("MaskedBins: [2]", "MaskedBins: [9]", ":13: /REF/A/e: "),
        ("Edges(A1): [2, 4]", "", "Edges.* is missing"),
        ("BEGIN YODA_HISTO1D_V3", "{", ":1: expected the BEGIN"),
    ],
)
def test_damage_is_named_with_its_line(old: str, new: str, message: str) -> None:
    with pytest.raises(ValueError, match=message):
        yoda.parse(SAMPLE.replace(old, new))


@pytest.mark.parametrize("file", sorted(INPUTS.iterdir()), ids=lambda file: file.name)
def test_the_fuzzers_inputs_are_refused_as_their_names_say(file: Path) -> None:
    assert is_refused(yoda.read, file) == file.name.startswith("refused-")


def test_a_title_of_two_lines_gives_its_axis_a_label() -> None:
    text = SAMPLE.replace("'it''s: 3'", r'"events against two\nlines"')
    assert yoda.parse(text)["/a b/h"].axes[0].label == "two\nlines"


def test_other_types_are_not_dropped_silently() -> None:
    with pytest.warns(UserWarning, match="YODA_HISTO2D_V3"):
        assert len(yoda.parse(SAMPLE.replace("HISTO1D", "HISTO2D"))) == 2


def test_a_job_s_histograms_agree_with_its_summary_and_with_the_data(tmp_path: Path) -> None:
    results = Job("lep.json", events=30_000).run(tmp_path)["modules"]["analysis"]["results"]
    objects = yoda.read(tmp_path)
    ours, data = (objects[f"{prefix}/ALEPH_2004_I636645/d54-x01-y01"] for prefix in ("", "/REF"))
    assert "ALEPH Collaboration" in str(data.label)
    variance = np.asarray(data.variances()) + np.asarray(ours.variances()) + (0.05 * ours.values()) ** 2
    chi2 = np.mean((ours.values() - data.values()) ** 2 / variance)
    assert chi2 == pytest.approx(results["chi2_per_bin"]["aleph04_thrust"], rel=1e-9)

    for row in (1, 2, 3, 4, 38, 39):  # the yields of pi+, pi0, K+, K0, p and Lambda
        path = f"/PDG_HADRON_MULTIPLICITIES/d{row:02}-x01-y03"
        assert objects[path].values() == pytest.approx(objects[f"/REF{path}"].values(), rel=0.1)


def test_the_data_are_left_out_at_another_energy(tmp_path: Path) -> None:
    with pytest.warns(UserWarning, match="sqrt"):
        Job("lep.json", settings={"modules.hard.sqrt_s": 189}, events=10).run(tmp_path)
    assert [path for path in yoda.read(tmp_path) if path.startswith("/REF")] == []


def test_the_package_loads_yoda_at_first_use_and_axes_have_their_labels() -> None:
    script = """
        import sys, bunchtrain
        assert "hist" not in sys.modules and not hasattr(bunchtrain, "yodel")
        assert bunchtrain.yoda.read
        histograms = bunchtrain.Job("pp_z.json", events=20).histograms()
        for prefix in ("", "/REF"):
            print(histograms[prefix + "/ATLAS_2019_I1768911/d27-x01-y01"].axes[0].label)
    """
    assert run_script(script).splitlines() == 2 * ["pT of the lepton pair [GeV]"]


@pytest.mark.filterwarnings("ignore")
def test_random_damage_is_read_or_refused(tmp_path: Path) -> None:
    rng = random.Random(1)
    words = re.split(r"([\s,\[\]]+)", SAMPLE)
    odd = ["inf", "nan", "-1", "1e30", "1e200", "9" * 30, "", "\n", '"\\x"']
    refused = 0
    for trial in range(600):
        changed = words.copy()
        changed[rng.randrange(0, len(words), 2)] = rng.choice(odd if trial % 2 else words)
        content = bytearray("".join(changed).encode())
        if trial % 10 == 0:
            content = bytearray(gzip.compress(content, mtime=0))
            content[rng.randrange(len(content))] ^= 0x55
        (tmp_path / "a.yoda").write_bytes(content)
        refused += is_refused(yoda.read, tmp_path / "a.yoda")
    assert 100 < refused < 500


@pytest.mark.large
def test_a_gzip_bomb_is_refused(tmp_path: Path) -> None:
    (tmp_path / "a.yoda").write_bytes(gzip.compress(bytes(1 << 20)) * 10_000)
    with pytest.raises(ValueError, match="limit of 512 MiB"):
        yoda.read(tmp_path / "a.yoda")
