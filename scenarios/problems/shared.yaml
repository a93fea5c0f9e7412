# The problems that several scenarios show. A scenario, or one of its known ranges, names one under
# `problem`. The keys are those of a scenario: see docs/scenarios.md.

behavior-removed:
  title: A field that is removed from behavior stays in the HPA
  source: https://github.com/kedacore/keda/issues/5129
  cause: >-
    KEDA compares only the fields that the ScaledObject sets, so a removed one does not count as a
    change and stays in the HPA.
  workaround: >-
    Set the field to its default instead of removing it, or delete the HPA so that KEDA builds it
    anew.

cpu-metadata-type:
  title: A cpu trigger with its type inside metadata, the old spelling
  source: https://github.com/kedacore/keda/issues/2844
  cause: >-
    metadata.type was deprecated in KEDA 2.7 and removed in 2.18. An object that uses it is still
    admitted, and then fails in the operator.
  workaround: Replace metadata.type with metricType, beside the type of the trigger.
  triggers: [cpu, memory]
  symptoms:
    - "scaler cpu info: The 'type' setting is DEPRECATED and is removed"
    - "scaler memory info: The 'type' setting is DEPRECATED and is removed"

fallback-needs-metric-type:
  title: The webhook objects to a fallback unless metricType is written out
  source: https://github.com/kedacore/keda/issues/6696
  cause: >-
    The webhook wants the metricType AverageValue for a fallback, and overlooks that this is the
    default. KEDA 2.14 to 2.16 only log that, and 2.17.0 refuses the object.
  workaround: "Write metricType: AverageValue on each trigger, or upgrade to KEDA 2.17.1."
  symptoms:
    - Fallback can only be enabled
    - at least one trigger (that is not cpu or memory)

fallback-serves-zero:
  title: A fallback serves the HPA 0
  source: https://github.com/kedacore/keda/issues/4249
  cause: >-
    A fallback works by serving the HPA a metric that comes out at the fallback count. KEDA 2.8 and
    2.9 serve 0 instead, so the HPA takes the target down again after each poll.
  workaround: Upgrade to KEDA 2.10.
