#pragma once

namespace bt {

/// Parameters of the cluster model, in GeV; see docs/hadronisation.md. The defaults are the default tune.
struct ClusterConfig {
  /// Constituent masses. A diquark has the sum of its quarks'.
  struct Masses {
    double light = 0.33;
    double strange = 0.42;
    double charm = 1.55;
    double bottom = 4.95;
    double gluon = 0.85;
  };

  /// What differs between clusters by their heaviest quark.
  struct Family {
    double maxMass;             ///< Clmax
    double power;               ///< Clpow
    double splitPower;          ///< PSplit
    double singleHadronWindow;  ///< how far above the lightest pair a cluster may still become one hadron
    double leadingAlignment;    ///< of the hadron that holds a quark from the shower; 0 is isotropic
    double leadingBaryons;      ///< factor on the diquark weight in the decay of such a cluster
  };

  /// Of s quarks from the vacuum, beside 1 for u and d.
  struct StrangeWeights {
    double gluon = 0.366;
    double fission = 0.28;
    double decay = 0.874;
    double diquark = 0.581;
  };

  struct DiquarkWeights {
    double fission = 0.0245;
    double decay = 0.639;
    double isoscalar = 0.983;  ///< of ud with isospin 0, beside 1 for each state of isospin 1
  };

  /// Factors on the spin counting of hadrons.
  struct HadronWeights {
    double eta = 1.02;
    double etaPrime = 1.58;
    double vector = 1.08;
    double phi = 0.974;
    double lightScalar = 2;
    double pWave = 1.63;
    double tensor = 1.31;
    double excited = 0;
    double heavyVector = 1.04;
    double heavyPWave = 0.387;
    double lambda = 1.26;
    double singlet = 0.818;
    double decuplet = 0.453;
    double massSlope = 0.383;  ///< a factor exp(-slope * mass), in 1/GeV
  };

  Masses masses;
  Family light{2.91, 1.73, 0.971, 0.255, 2.97, 0.29};
  Family charm{3.3, 2, 1.2, 0.2, 1.5, 0.877};
  Family bottom{3.6, 1.5, 0.35, 0.4, 15, 0.802};
  StrangeWeights strangeWeights;
  DiquarkWeights diquarkWeights;
  HadronWeights hadronWeights;

  bool colourReconnection = true;
  double reconnectionProbability = 0.269;
  bool leadingDirection = true;
  bool baryonWeights = true;  ///< whether the singlet and decuplet weights apply
  bool baryonIsospin = true;  ///< whether Clebsch-Gordan coefficients weigh the baryons
  bool lightestSingleHadron = false;
  double fissionPt = 0.276;
  double alignment = 0.621;        ///< of clusters without a quark from the shower
  double etaMixingAngle = -0.269;  ///< between octet and singlet; Feldmann, Kroll and Stech (1998)
};

/// Throws InputError if a gluon could not split, or fission would not end.
void check(const ClusterConfig& config);

}  // namespace bt
