# Written by tools/write_schema.py from eosinfer.settings.
$defs:
  Calibration:
    additionalProperties: false
    properties:
      stars:
        maximum: 5000
        minimum: 1
        title: Stars
        type: integer
      mass_range:
        maxItems: 2
        minItems: 2
        prefixItems:
        - maximum: 5
          minimum: 0.1
          type: number
        - maximum: 5
          minimum: 0.1
          type: number
        title: Mass Range
        type: array
      mass_error:
        exclusiveMinimum: 0
        title: Mass Error
        type: number
      radius_error:
        exclusiveMinimum: 0
        title: Radius Error
        type: number
      injections:
        maximum: 100000
        minimum: 1
        title: Injections
        type: integer
      likelihoods:
        items:
          enum:
          - marginal
          - profile
          type: string
        minItems: 1
        title: Likelihoods
        type: array
      controls:
        items:
          enum:
          - understated-errors
          - dropped-jacobian
          type: string
        title: Controls
        type: array
      understatement:
        exclusiveMaximum: 1
        exclusiveMinimum: 0
        title: Understatement
        type: number
      models:
        additionalProperties:
          anyOf:
          - maximum: 100000
            minimum: 1
            type: integer
          - type: 'null'
        title: Models
        type: object
      significance:
        maximum: 0.2
        minimum: 0.001
        title: Significance
        type: number
      sampler:
        $ref: '#/$defs/SamplerSettings'
    required:
    - stars
    - mass_range
    - mass_error
    - radius_error
    - injections
    - likelihoods
    - controls
    - understatement
    - models
    - significance
    - sampler
    title: Calibration
    type: object
  Curvature:
    additionalProperties: false
    properties:
      tables:
        items:
          type: string
        minItems: 1
        title: Tables
        type: array
    required:
    - tables
    title: Curvature
    type: object
  DataSet:
    additionalProperties: false
    properties:
      file:
        title: File
        type: string
      fit:
        additionalProperties: true
        title: Fit
        type: object
    required:
    - file
    title: DataSet
    type: object
  FitSettings:
    additionalProperties: false
    properties:
      model:
        $ref: '#/$defs/ModelSettings'
      prior:
        $ref: '#/$defs/PriorSettings'
      likelihood:
        $ref: '#/$defs/LikelihoodSettings'
      sampler:
        $ref: '#/$defs/SamplerSettings'
      evidence:
        default: false
        title: Evidence
        type: boolean
    title: FitSettings
    type: object
  Forecast:
    additionalProperties: false
    properties:
      truths:
        items:
          type: string
        minItems: 1
        title: Truths
        type: array
      stars:
        items:
          maximum: 5000
          minimum: 1
          type: integer
        minItems: 1
        title: Stars
        type: array
      radius_errors:
        items:
          exclusiveMinimum: 0
          type: number
        minItems: 1
        title: Radius Errors
        type: array
      mass_errors:
        items:
          exclusiveMinimum: 0
          type: number
        minItems: 1
        title: Mass Errors
        type: array
      mass_ranges:
        items:
          maxItems: 2
          minItems: 2
          prefixItems:
          - maximum: 5
            minimum: 0.1
            type: number
          - maximum: 5
            minimum: 0.1
            type: number
          type: array
        minItems: 1
        title: Mass Ranges
        type: array
      inertia_errors:
        items:
          anyOf:
          - exclusiveMinimum: 0
            type: number
          - type: 'null'
        minItems: 1
        title: Inertia Errors
        type: array
      realizations:
        maximum: 100000
        minimum: 1
        title: Realizations
        type: integer
    required:
    - truths
    - stars
    - radius_errors
    - mass_errors
    - mass_ranges
    - inertia_errors
    - realizations
    title: Forecast
    type: object
  LikelihoodSettings:
    additionalProperties: false
    properties:
      kind:
        default: marginal
        enum:
        - marginal
        - profile
        title: Kind
        type: string
      mass_range:
        default:
        - 0.5
        - 3.2
        maxItems: 2
        minItems: 2
        prefixItems:
        - maximum: 5
          minimum: 0.1
          type: number
        - maximum: 5
          minimum: 0.1
          type: number
        title: Mass Range
        type: array
      normalise_to_max_mass:
        default: false
        title: Normalise To Max Mass
        type: boolean
    title: LikelihoodSettings
    type: object
  Mock:
    additionalProperties: false
    properties:
      stars:
        maximum: 5000
        minimum: 1
        title: Stars
        type: integer
      mass_range:
        maxItems: 2
        minItems: 2
        prefixItems:
        - maximum: 5
          minimum: 0.1
          type: number
        - maximum: 5
          minimum: 0.1
          type: number
        title: Mass Range
        type: array
      mass_error:
        exclusiveMinimum: 0
        title: Mass Error
        type: number
      radius_error:
        exclusiveMinimum: 0
        title: Radius Error
        type: number
      truth:
        title: Truth
        type: string
      realizations:
        maximum: 100000
        minimum: 1
        title: Realizations
        type: integer
    required:
    - stars
    - mass_range
    - mass_error
    - radius_error
    - truth
    - realizations
    title: Mock
    type: object
  ModelSettings:
    additionalProperties: false
    properties:
      name:
        default: polytropes
        title: Name
        type: string
      densities:
        anyOf:
        - items:
            exclusiveMinimum: 1
            maximum: 30
            type: number
          maxItems: 24
          minItems: 1
          type: array
        - type: 'null'
        default: null
        title: Densities
      crust:
        default: SLY
        title: Crust
        type: string
      max_central_density:
        default: 12.0
        exclusiveMinimum: 1
        maximum: 30
        title: Max Central Density
        type: number
      causality:
        default: local
        enum:
        - local
        - secant
        title: Causality
        type: string
      free_saturation_pressure:
        default: false
        title: Free Saturation Pressure
        type: boolean
    title: ModelSettings
    type: object
  Models:
    additionalProperties: false
    properties:
      names:
        items:
          type: string
        minItems: 1
        title: Names
        type: array
      data_set:
        pattern: ^[A-Za-z0-9][A-Za-z0-9_-]{0,59}$
        title: Data Set
        type: string
      realizations:
        maximum: 100000
        minimum: 1
        title: Realizations
        type: integer
    required:
    - names
    - data_set
    - realizations
    title: Models
    type: object
  PhaseTransition:
    additionalProperties: false
    properties:
      gammas:
        maxItems: 2
        minItems: 2
        prefixItems:
        - maximum: 8
          minimum: 0
          type: number
        - exclusiveMinimum: 0
          maximum: 8
          type: number
        title: Gammas
        type: array
      break_density:
        exclusiveMinimum: 1
        maximum: 7
        title: Break Density
        type: number
      realizations:
        maximum: 100000
        minimum: 1
        title: Realizations
        type: integer
    required:
    - gammas
    - break_density
    - realizations
    title: PhaseTransition
    type: object
  PriorSettings:
    additionalProperties: false
    properties:
      shape:
        default: log-uniform
        enum:
        - log-uniform
        - uniform
        - flat-radius
        title: Shape
        type: string
      regularizer:
        anyOf:
        - exclusiveMinimum: 0
          type: number
        - type: 'null'
        default: 8.0
        title: Regularizer
      pressure_floors:
        default:
        - - 1.4
          - 3.6
        - - 2.2
          - 11.7
        items:
          maxItems: 2
          minItems: 2
          prefixItems:
          - exclusiveMinimum: 0
            maximum: 7.4
            type: number
          - exclusiveMinimum: 0
            type: number
          type: array
        title: Pressure Floors
        type: array
      min_max_mass:
        default: 1.97
        maximum: 3
        minimum: 0
        title: Min Max Mass
        type: number
      flat_radius_range:
        default:
        - 10.5
        - 14.2
        maxItems: 2
        minItems: 2
        prefixItems:
        - exclusiveMinimum: 0
          type: number
        - exclusiveMinimum: 0
          type: number
        title: Flat Radius Range
        type: array
    title: PriorSettings
    type: object
  RadiusBias:
    additionalProperties: false
    properties:
      priors:
        items:
          enum:
          - log-uniform
          - uniform
          - flat-radius
          type: string
        minItems: 1
        title: Priors
        type: array
      radii:
        items:
          maximum: 16
          minimum: 8
          type: number
        minItems: 1
        title: Radii
        type: array
      realizations:
        maximum: 100000
        minimum: 1
        title: Realizations
        type: integer
    required:
    - priors
    - radii
    - realizations
    title: RadiusBias
    type: object
  SamplerSettings:
    additionalProperties: false
    properties:
      walkers:
        default: 64
        maximum: 1024
        minimum: 16
        multipleOf: 2
        title: Walkers
        type: integer
      autocorrelation_times:
        default: 50.0
        minimum: 10
        title: Autocorrelation Times
        type: number
      effective_samples:
        default: 2000
        maximum: 1000000
        minimum: 100
        title: Effective Samples
        type: integer
      max_steps:
        default: 40000
        maximum: 1000000
        minimum: 10
        title: Max Steps
        type: integer
      optimiser_starts:
        default: 6
        maximum: 64
        minimum: 2
        title: Optimiser Starts
        type: integer
    title: SamplerSettings
    type: object
  Seeds:
    additionalProperties: false
    properties:
      data:
        minimum: 0
        title: Data
        type: integer
      sampler:
        minimum: 0
        title: Sampler
        type: integer
    required:
    - data
    - sampler
    title: Seeds
    type: object
  Sweep:
    additionalProperties: false
    properties:
      stars:
        maximum: 5000
        minimum: 1
        title: Stars
        type: integer
      mass_range:
        maxItems: 2
        minItems: 2
        prefixItems:
        - maximum: 5
          minimum: 0.1
          type: number
        - maximum: 5
          minimum: 0.1
          type: number
        title: Mass Range
        type: array
      mass_error:
        exclusiveMinimum: 0
        title: Mass Error
        type: number
      radius_error:
        exclusiveMinimum: 0
        title: Radius Error
        type: number
      line_mass_error:
        exclusiveMinimum: 0
        title: Line Mass Error
        type: number
      line_radius_error:
        exclusiveMinimum: 0
        title: Line Radius Error
        type: number
      averaged_masses:
        items:
          maximum: 5
          minimum: 0.5
          type: number
        minItems: 1
        title: Averaged Masses
        type: array
      radii:
        items:
          maximum: 16
          minimum: 8
          type: number
        minItems: 1
        title: Radii
        type: array
      shown_radii:
        maxItems: 2
        minItems: 2
        prefixItems:
        - maximum: 16
          minimum: 8
          type: number
        - maximum: 16
          minimum: 8
          type: number
        title: Shown Radii
        type: array
      secant_radii:
        items:
          maximum: 16
          minimum: 8
          type: number
        title: Secant Radii
        type: array
      three_polytropes:
        additionalProperties: true
        title: Three Polytropes
        type: object
    required:
    - stars
    - mass_range
    - mass_error
    - radius_error
    - line_mass_error
    - line_radius_error
    - averaged_masses
    - radii
    - shown_radii
    - secant_radii
    - three_polytropes
    title: Sweep
    type: object
additionalProperties: false
properties:
  seeds:
    $ref: '#/$defs/Seeds'
  fits_per_job:
    anyOf:
    - const: auto
      type: string
    - maximum: 10000
      minimum: 1
      type: integer
    title: Fits Per Job
  paper_fit:
    $ref: '#/$defs/FitSettings'
  curvature:
    $ref: '#/$defs/Curvature'
  mock:
    $ref: '#/$defs/Mock'
  priors:
    patternProperties:
      ^[A-Za-z0-9][A-Za-z0-9_-]{0,59}$:
        anyOf:
        - additionalProperties: true
          type: object
        - type: 'null'
    title: Priors
    type: object
  phase_transition:
    $ref: '#/$defs/PhaseTransition'
  sweep:
    $ref: '#/$defs/Sweep'
  sensitivity:
    patternProperties:
      ^[A-Za-z0-9][A-Za-z0-9_-]{0,59}$:
        anyOf:
        - additionalProperties: true
          type: object
        - type: 'null'
    title: Sensitivity
    type: object
  own_fit:
    $ref: '#/$defs/FitSettings'
  calibration:
    $ref: '#/$defs/Calibration'
  radius_bias:
    $ref: '#/$defs/RadiusBias'
  forecast:
    $ref: '#/$defs/Forecast'
  observed:
    patternProperties:
      ^[A-Za-z0-9][A-Za-z0-9_-]{0,59}$:
        anyOf:
        - $ref: '#/$defs/DataSet'
        - type: 'null'
    title: Observed
    type: object
  models:
    $ref: '#/$defs/Models'
required:
- seeds
- fits_per_job
- paper_fit
- curvature
- mock
- priors
- phase_transition
- sweep
- sensitivity
- own_fit
- calibration
- radius_bias
- forecast
- observed
- models
title: StudySettings
type: object
