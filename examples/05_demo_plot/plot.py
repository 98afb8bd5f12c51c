"""Draws three of the demo's histograms, as the README shows them: plot.py out/demo demo.png"""

import sys

from matplotlib.figure import Figure

from bunchtrain import yoda

THRUST = "/ALEPH_2004_I636645/d54-x01-y01"

folder, picture = sys.argv[1:]
histograms = yoda.read(folder)
figure = Figure(figsize=(10, 2.8), layout="constrained")
thrust, kaons, pions = (figure.add_subplot(1, 3, place) for place in (1, 2, 3))

ours, data = histograms[THRUST], histograms["/REF" + THRUST]
thrust.stairs(ours.values(), ours.axes[0].edges, baseline=None, linewidth=1.5, label="bunchtrain")
thrust.plot(data.axes[0].centers, data.values(), "k.", markersize=4, label="ALEPH")
thrust.set(
    title="Generated Z decays",
    xlabel="thrust T",
    ylabel="1/N dN/dT",
    yscale="log",
    xlim=(0.65, 1),
    ylim=(0.03, 40),
)
thrust.legend(frameon=False)

for axes, path, title in (
    (kaons, "/k0s/mass", r"$K^0_S \to \pi^+\pi^-$ from tracks"),
    (pions, "/pi0/mass", r"$\pi^0 \to \gamma\gamma$ from clusters"),
):
    axes.stairs(histograms[path].values(), histograms[path].axes[0].edges, fill=True)
    axes.set(title=title, xlabel="mass [GeV]", ylabel="pairs")
    axes.margins(x=0)

figure.savefig(picture, dpi=90)
