#pragma once

namespace bt {

/// Parameters of the cluster model, in GeV; see docs/hadronisation.md. The defaults are the default tune.
struct ClusterConfig {
  /// Constituent masses. A diquark has the sum of its quarks'.
  struct Masses {
    double light = 0.33;
    double strange = 0.45;
    double charm = 1.55;
    double bottom = 4.95;
    double gluon = 0.95;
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
    double gluon = 0.37;
    double fission = 0.37;
    double decay = 0.37;
    double diquark = 0.37;
  };

  struct DiquarkWeights {
    double fission = 0.05;
    double decay = 0.3;
    double unlike = 0.5;  ///< of two different flavours, which can each join a baryon in more ways
  };

  /// Factors on the spin counting of hadrons.
  struct HadronWeights {
    double eta = 1;
    double etaPrime = 1;
    double vector = 1;
    double phi = 1;
    double lightScalar = 1;
    double pWave = 1;
    double tensor = 1;
    double excited = 0;
    double heavyVector = 1;
    double heavyPWave = 1;
    double lambda = 1;
    double singlet = 1;
    double decuplet = 1;
    double massSlope = 1;  ///< a factor exp(-slope * mass), in 1/GeV
  };

  Masses masses;
  Family light{3.2, 1.85, 0.91, 0.1, 1.3, 0.7};
  Family charm{3.2, 2.0, 0.99, 0.2, 1.3, 0.7};
  Family bottom{3.5, 1.5, 0.8, 0.2, 1.3, 0.7};
  StrangeWeights strangeWeights;
  DiquarkWeights diquarkWeights;
  HadronWeights hadronWeights;

  bool colourReconnection = true;
  double reconnectionProbability = 0.3;
  bool leadingDirection = true;
  bool baryonWeights = true;  ///< whether the singlet and decuplet weights apply
  bool lightestSingleHadron = false;
  double fissionPt = 0.3;
  double alignment = 0.3;          ///< of clusters without a quark from the shower
  double etaMixingAngle = -0.269;  ///< between octet and singlet; Feldmann, Kroll and Stech (1998)
};

/// Throws InputError if a gluon could not split, or fission would not end.
void check(const ClusterConfig& config);

}  // namespace bt
