"""Electrons in SiD, with the showers in its EM calorimeter offloaded.

export LD_LIBRARY_PATH=PREFIX/lib:$LD_LIBRARY_PATH    # where libbt_dd4hep.so is
ddsim --steeringFile steering.py --compactFile $DD4hepINSTALL/DDDetectors/compact/SiD.xml
"""

from typing import Any

from DDSim.DD4hepSimulation import DD4hepSimulation
from g4units import GeV


def offload(kernel: Any) -> None:
    import json  # ddsim runs this function apart from the file's imports

    from DDG4 import PhysicsList

    physics = PhysicsList(kernel, "BunchtrainOffload/Offload")
    physics.Configuration = json.dumps({"regions": ["EcalBarrel", "EcalEndcap"]})
    kernel.physicsList().adopt(physics)


SIM = DD4hepSimulation()
SIM.physics.setupUserPhysics(offload)
SIM.numberOfEvents = 10
SIM.outputFile = "showers.root"
SIM.enableGun = True
SIM.gun.particle = "e-"
SIM.gun.energy = 10 * GeV
SIM.gun.direction = (1, 0.1, 0.2)
