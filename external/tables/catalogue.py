"""The species of the shipped table, with their masses, widths and lifetimes."""

from particle import Particle

from external.tables import codes
from external.tables.listings import quantity
from external.tables.table import Species, Table

HBAR_C = 1.973269804e-13  # GeV mm
SPEED_OF_LIGHT = 2.99792458e11  # mm / s
NARROW = 1e-3  # GeV; narrower states have a fixed mass
PROMPT = 1e-8  # mm; a shorter c tau counts as 0

# Names that are complete as they stand.
SINGLES = {
    "d": 1, "u": 2, "s": 3, "c": 4, "b": 5, "t": 6, "g": 21, "gamma": 22, "Z0": 23, "W+": 24, "H0": 25,
    "e-": 11, "nu_e": 12, "mu-": 13, "nu_mu": 14, "tau-": 15, "nu_tau": 16,
    "dd_1": 1103, "ud_0": 2101, "ud_1": 2103, "uu_1": 2203, "sd_0": 3101, "sd_1": 3103, "su_0": 3201,
    "su_1": 3203, "ss_1": 3303,
    "K0S": 310, "K0L": 130, "eta": 221, "eta'": 331, "omega": 223, "phi": 333,
    "f_0(500)": 9000221, "f_0(980)": 9010221, "f_0(1370)": 10221, "f_0(1710)": 10331,
    "h_1(1170)": 10223, "h_1(1415)": 10333, "f_1(1285)": 20223, "f_1(1420)": 20333,
    "f_2(1270)": 225, "f_2'(1525)": 335,
    "eta_c": 441, "J/psi": 443, "chi_c0": 10441, "chi_c1": 20443, "h_c": 10443, "chi_c2": 445,
    "eta_c(2S)": 100441, "psi(2S)": 100443, "psi(3770)": 30443,
    "eta_b": 551, "Upsilon(1S)": 553, "chi_b0(1P)": 10551, "chi_b1(1P)": 20553, "h_b(1P)": 10553,
    "chi_b2(1P)": 555, "eta_b(2S)": 100551, "Upsilon(2S)": 100553, "chi_b0(2P)": 110551,
    "chi_b1(2P)": 120553, "h_b(2P)": 110553, "chi_b2(2P)": 100555, "Upsilon(3S)": 200553,
    "Upsilon(4S)": 300553,
    "p": 2212, "n": 2112, "Lambda": 3122, "Lambda(1405)": 102132, "Lambda(1520)": 102134,
}  # fmt: skip

# Isospin multiplets, whose members' names end in their charge.
FAMILIES = {
    "pi": (111, 211), "rho": (113, 213), "a_0(980)": (9000111, 9000211), "a_0(1450)": (10111, 10211),
    "b_1(1235)": (10113, 10213), "a_1(1260)": (20113, 20213), "a_2(1320)": (115, 215),
    "K": (311, 321), "K*": (313, 323), "K_0*": (10311, 10321), "K_1(1270)": (10313, 10323),
    "K_1(1400)": (20313, 20323), "K_2*": (315, 325),
    "D": (421, 411), "D*": (423, 413), "D_0*": (10421, 10411), "D_1(2420)": (10423, 10413),
    "D_1(2430)": (20423, 20413), "D_2*": (425, 415),
    "D_s": (431,), "D_s*": (433,), "D_s0*": (10431,), "D_s1(2536)": (10433,), "D_s1(2460)": (20433,),
    "D_s2*": (435,),
    "B": (511, 521), "B*": (513, 523), "B_0*": (10511, 10521),
    "B_1(5721)": (10513, 10523), "B_1'": (20513, 20523), "B_2*": (515, 525),
    "B_s": (531,), "B_s*": (533,), "B_s0*": (10531,), "B_s1(5830)": (10533,), "B_s1'": (20533,),
    "B_s2*": (535,),
    "B_c": (541,), "B_c*": (543,), "B_c0*": (10541,), "B_c1": (10543,), "B_c1'": (20543,), "B_c2*": (545,),
    "Sigma": (3112, 3212, 3222), "Xi": (3312, 3322), "Delta": (1114, 2114, 2214, 2224),
    "Sigma*": (3114, 3214, 3224), "Xi*": (3314, 3324), "Omega": (3334,),
    "Lambda_c": (4122,), "Lambda_c(2595)": (102142,), "Lambda_c(2625)": (102144,),
    "Sigma_c": (4112, 4212, 4222), "Sigma_c*": (4114, 4214, 4224), "Xi_c": (4132, 4232),
    "Xi_c'": (4312, 4322), "Xi_c*": (4314, 4324), "Omega_c": (4332,), "Omega_c*": (4334,),
    "Lambda_b": (5122,), "Sigma_b": (5112, 5212, 5222), "Sigma_b*": (5114, 5214, 5224),
    "Xi_b": (5132, 5232), "Xi_b'": (5312, 5322), "Xi_b*": (5314, 5324), "Omega_b": (5332,),
    "Omega_b*": (5334,),
}  # fmt: skip

# Older codes of the excited baryons. The packages use the first.
ALIASES = {102132: [13122], 102134: [3124], 102142: [14122], 102144: [104122, 4124]}

# Observed states that the package `particle` has no mass for: PDG identifiers of mass and width.
LISTED = {
    10513: ("M244M0", "M244W0"), 10523: ("M244M+", "M244W+"), 10533: ("M187M", "M187W"),
    5312: ("B169M", "B169W"), 5324: ("B161M", "B161W"), 5314: ("B170M", "B170W"), 100551: ("M200M", None),
}  # fmt: skip

# Where the packages have an upper limit in place of the width.
UNRESOLVED_WIDTH = {423, 10431, 20433}

# States without a measurement in the packages: a measured one, and the offset from it and the width in GeV.
ESTIMATES = {
    # Isospin partners. The neutral Xi_b' lies as far below the charged one as the neutral Xi_b* does.
    20413: (20423, 0.0, 0.314), 5212: (5222, 0.0025, 0.005), 5214: (5224, 0.002, 0.010),
    5322: (5312, -0.003, 0.0),
    # Heavy-quark symmetry: the broad P waves lie as far above B and B* as their charmed twins lie above D
    # and D*, and the strange ones stay below the thresholds of B K and B* K.
    10511: (511, 0.45, 0.23), 10521: (521, 0.45, 0.23), 20513: (513, 0.42, 0.25), 20523: (523, 0.42, 0.25),
    10531: (531, 0.345, 0.0), 20533: (533, 0.345, 0.0),
    # Hyperfine splittings fall as one over the heavy quark's mass: a third of that of the Omega_c.
    5334: (5332, 0.024, 0.0),
    # Typical of potential models.
    543: (541, 0.06, 0.0), 10541: (541, 0.43, 0.0), 10543: (541, 0.465, 0.0), 20543: (541, 0.475, 0.0),
    545: (541, 0.49, 0.0),
}  # fmt: skip


def anti_name(code: int, name: str) -> str | None:
    """Charged mesons and leptons change their sign; all others also get a "bar" before the charge."""
    if codes.is_self_conjugate(code):
        return None
    stem = name.rstrip("+-")
    charge = name[len(stem) :].translate(str.maketrans("+-", "-+"))
    if charge and not codes.is_baryon(code):
        return stem + charge
    if not charge and stem.endswith("0") and not codes.is_diquark(code):
        stem, charge = stem[:-1], "0"
    return stem + "bar" + charge


def _mass_and_width(code: int) -> tuple[float, float]:
    if code in ESTIMATES:
        reference, offset, width = ESTIMATES[code]
        return _mass_and_width(reference)[0] + offset, width
    if code in LISTED:
        mass, listed_width = LISTED[code]
        return quantity(mass) / 1e3, quantity(listed_width) / 1e3 if listed_width else 0
    if codes.is_diquark(code):
        # Only for thresholds; the hadroniser has its own constituent masses.
        return sum(0.5 if quark == 3 else 0.325 for quark in codes.quarks(code)), 0
    entry = Particle.from_pdgid(ALIASES.get(code, [code])[0])
    never_decays_here = code in (6, 23, 24, 25)
    has_width = entry.width and not never_decays_here and code not in UNRESOLVED_WIDTH
    return (entry.mass or 0) / 1e3, (entry.width or 0) / 1e3 if has_width else 0


def reach_of_line(width: float) -> float:
    """How far from its pole a line is cut off. A fixed width overstates the tails of the broad ones."""
    return min(10 * width, 0.2 + width)


def make_species(code: int, name: str, mass: float, width: float) -> Species:
    entry = Species(code, name, anti_name(code, name), mass)
    if width >= NARROW:
        reach = reach_of_line(width)
        entry.width, entry.min_mass, entry.max_mass = width, max(mass - reach, 0), mass + reach
    elif width > 0 and HBAR_C / width > PROMPT:
        entry.ctau = HBAR_C / width
    return entry


def _set_mixing(table: Table) -> None:
    """x is the mass difference over the width, and y the width difference over twice the width."""
    for name, mass_difference in (("D0", "S032D"), ("B0", "S042D"), ("B_s0", "S086D")):
        table[name].mixing_x = quantity(mass_difference) * table[name].ctau / SPEED_OF_LIGHT
    table["D0"].mixing_y = quantity("S032DT") / 2
    table["B_s0"].mixing_y = quantity("S086DRA") / 2


def species_without_modes() -> Table:
    names = {code: name for name, code in SINGLES.items()}
    for stem, members in FAMILIES.items():
        for code in members:
            names[code] = stem + {-3: "-", 0: "0", 3: "+", 6: "++"}[codes.three_charge(code)]

    def place(code: int) -> tuple[bool, int, int]:
        return codes.is_baryon(code), codes.digit(code, 3) * 10 + codes.digit(code, 2), code

    table = Table()
    for code in sorted(names, key=lambda code: (not codes.is_parton(code) and code > 100, place(code))):
        entry = make_species(code, names[code], *_mass_and_width(code))
        entry.aliases = ALIASES.get(code, [])
        entry.estimated = code in ESTIMATES or codes.is_diquark(code)
        table.add(entry)
    _set_mixing(table)
    return table
