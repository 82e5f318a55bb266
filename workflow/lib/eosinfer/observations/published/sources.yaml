# Each source has one or more analyses, of which the first is the default. Keys beside `analyses`
# hold for all of them. `entry` is as in an observations file; `summary` is a key of summaries.json.
# `star` finds a source that is entered twice, and `holds` a timing mass that is within a posterior.
J0030:
  star: J0030+0451
  what: Mass and radius, by NICER
  entry: {spin: 205}
  analyses:
    vinciguerra2024:
      entry: {summary: J0030_vinciguerra2024}
      citation: Vinciguerra et al. 2024, ApJ 961, 62
      doi: 10.3847/1538-4357/acfb83
      data_doi: 10.5281/zenodo.8239000
      assumptions: Hot spots ST+PDT, with XMM-Newton. Other shapes of spot give other radii.
    riley2019:
      entry: {summary: J0030_riley2019}
      citation: Riley et al. 2019, ApJL 887, L21
      doi: 10.3847/2041-8213/ab481c
      data_doi: 10.5281/zenodo.7096789
      assumptions: Hot spots ST+PST, from NICER alone.
J0740:
  star: J0740+6620
  entry: {spin: 346}
  analyses:
    salmi2024:
      what: Mass and radius, by NICER
      entry: {summary: J0740_salmi2024}
      holds: [2.08, 0.07]
      citation: Salmi et al. 2024, ApJ 974, 294
      doi: 10.3847/1538-4357/ad5f1f
      data_doi: 10.5281/zenodo.10519473
      assumptions: With XMM-Newton. It holds the timing mass, and its prior ends at 16 km.
    timing:
      what: Mass, by radio timing
      entry: {type: mass, mass: 2.08, mass_error: 0.07}
      citation: Fonseca et al. 2021, ApJL 915, L12
      doi: 10.3847/2041-8213/ac03b8
      assumptions: From the Shapiro delay.
J0437:
  star: J0437-4715
  what: Mass and radius, by NICER
  analyses:
    choudhury2024:
      entry: {summary: J0437_choudhury2024, spin: 174}
      holds: [1.418, 0.044]
      citation: Choudhury et al. 2024, ApJL 971, L20
      doi: 10.3847/2041-8213/ad5a6f
      data_doi: 10.5281/zenodo.13766753
      assumptions: Hot spots CST+PDT, with limits on the background. It holds the timing mass.
J0614:
  star: J0614-3329
  what: Mass and radius, by NICER
  analyses:
    mauviard2025:
      entry: {summary: J0614_mauviard2025, spin: 318}
      citation: Mauviard et al. 2025, ApJ 995, 60
      doi: 10.3847/1538-4357/ae145d
      data_doi: 10.5281/zenodo.17380576
      assumptions: With XMM-Newton. It holds the timing mass.
GW170817:
  what: Masses and tides of a merger
  analyses:
    gwtc1:
      entry: {summary: GW170817_gwtc1}
      citation: Abbott et al. 2019, PRX 9, 031040
      doi: 10.1103/PhysRevX.9.031040
      data_doi: 10.7935/82H3-HH23
      assumptions: Two neutron stars of low spin, with IMRPhenomPv2_NRTidal, at the host's redshift.
GW190425:
  what: Masses and tides of a merger
  analyses:
    abbott2020:
      entry: {summary: GW190425_abbott2020}
      citation: Abbott et al. 2020, ApJL 892, L3
      doi: 10.3847/2041-8213/ab75f5
      assumptions: Two neutron stars of low spin, though the heavier may be a black hole. With NEoST's weights.
GW190814:
  what: Mass of a merger's lighter object
  analyses:
    abbott2020:
      # 2.59 +0.08 −0.09 Msun at 90%
      entry: {type: mass, mass: 2.59, mass_error: [0.055, 0.049], neutron_star_probability: 0.5}
      citation: Abbott et al. 2020, ApJL 896, L44
      doi: 10.3847/2041-8213/ab960f
      assumptions: A static neutron star with a prior probability of 0.5, which is our choice.
J1614:
  star: J1614-2230
  what: Mass, by radio timing
  analyses:
    arzoumanian2018:
      entry: {type: mass, mass: 1.908, mass_error: 0.016, spin: 317}
      citation: Arzoumanian et al. 2018, ApJS 235, 37
      doi: 10.3847/1538-4365/aab5b0
      assumptions: From the Shapiro delay.
J0348:
  star: J0348+0432
  entry: {type: mass, spin: 26}
  analyses:
    antoniadis2013:
      what: Mass, by timing and spectra
      entry: {mass: 2.01, mass_error: 0.04}
      citation: Antoniadis et al. 2013, Science 340, 1233232
      doi: 10.1126/science.1233232
      assumptions: It rests on a model of the white dwarf, which saffer2025 disputes.
    saffer2025:
      what: Mass, by radio timing
      entry: {mass: 1.806, mass_error: 0.037}
      citation: Saffer et al. 2025, ApJL 983, L20
      doi: 10.3847/2041-8213/adc25e
      assumptions: From the decay of the orbit, in general relativity.
J0952:
  star: J0952-0607
  what: Mass, by optical light curves
  analyses:
    romani2022:
      entry: {type: mass, mass: 2.35, mass_error: 0.17, spin: 707}
      citation: Romani et al. 2022, ApJL 934, L17
      doi: 10.3847/2041-8213/ac8007
      assumptions: It rests on a model of the heated companion.
heavy-pulsars:
  what: The masses of J1614, J0348 and J0740
  members: [J1614, J0348, "J0740:timing"]
pulsar-masses:
  what: 74 masses, mostly of pulsars
  analyses:
    alsing2018:
      table: pulsar_masses.csv
      citation: Alsing, Silva & Berti 2018, MNRAS 478, 1377
      doi: 10.1093/mnras/sty1065
      assumptions: As known in 2017, without spins. 17 come from mass functions, with orbits that may lie in any way.
HESS-J1731:
  star: J1731-347
  what: Mass and radius, by X-ray spectra
  analyses:
    doroshenko2022:
      entry: {type: gaussian, mass: 0.77, mass_error: [0.17, 0.20], radius: 10.4, radius_error: [0.78, 0.86]}
      citation: Doroshenko et al. 2022, Nature Astronomy 6, 1444
      doi: 10.1038/s41550-022-01800-1
      assumptions: A carbon atmosphere of one temperature, which is disputed. We take the errors as independent.
PREX-II:
  what: The neutron skin of lead
  analyses:
    adhikari2021:
      entry: {type: neutron_skin}
      citation: Adhikari et al. 2021, PRL 126, 172502
      doi: 10.1103/PhysRevLett.126.172502
      assumptions: The skin is linear in L (Essick et al. 2021), so it needs a nuclear model.
chiral-eft:
  what: The pressure of nuclear matter
  entry: {type: chiral_eft}
  analyses:
    keller-n3lo:
      entry: {band: keller-n3lo}
      citation: Keller, Hebeler & Schwenk 2023, PRL 130, 072701
      doi: 10.1103/PhysRevLett.130.072701
      assumptions: A hard band at N3LO up to 1.5 n₀, with muons, as Rutherford et al. 2024 give it.
    keller-n2lo:
      entry: {band: keller-n2lo}
      citation: Keller, Hebeler & Schwenk 2023, PRL 130, 072701
      doi: 10.1103/PhysRevLett.130.072701
      assumptions: A hard band at N2LO up to 1.5 n₀, with muons, as Rutherford et al. 2024 give it.
    hebeler:
      entry: {band: hebeler}
      citation: Hebeler, Lattimer, Pethick & Schwenk 2013, ApJ 773, 11
      doi: 10.1088/0004-637X/773/1/11
      assumptions: A hard band up to 1.1 n₀, as NEoST fitted it.
    koehn:
      entry: {band: koehn}
      citation: Koehn et al. 2025, PRX 15, 021014
      doi: 10.1103/PhysRevX.15.021014
      assumptions: A hard band up to 2 n₀, as jester has it.
pqcd:
  what: The reach of perturbative QCD
  analyses:
    komoltsev2022:
      entry: {type: pqcd}
      citation: Komoltsev & Kurkela 2022, PRL 128, 202701
      doi: 10.1103/PhysRevLett.128.202701
      assumptions: Matched at 7.4 ρ_sat, beyond the centre of most stars, to μ = 2.6 GeV, for X from 1 to 4.
