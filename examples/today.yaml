# The present state of knowledge. `eosinfer published` gives the source of each name.
label: NICER, GW170817, chiral EFT and pQCD
observations: [J0030, J0740, J0437, J0614, GW170817, chiral-eft, pqcd]
