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

count-overflows:
  title: A metric that asks for billions of replicas sends the target to its minimum
  source: https://github.com/kubernetes/kubernetes/pull/127050
  cause: >-
    The count that the HPA controller works out does not fit into 32 bits. On amd64 it turns
    negative, so the target goes to its minimum under the highest load.
  workaround: Raise the target or cap the metric, so that their quotient stays below two billion.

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
    - MetricType=, but Fallback can only be enabled
    - at least one trigger (that is not cpu or memory)

fallback-never-starts:
  title: The fallback never starts for a scaler that connects as it is built
  source: https://github.com/kedacore/keda/issues/5525
  cause: >-
    After a failed read KEDA throws the scalers away (ClearScalersCache in
    pkg/scaling/scale_handler.go). From then on it fails to build them, and returns before the code
    that counts failures, so the count stays at 1 or 0. Up to 2.16 a poll that failed set the
    fallback count itself, but only if no read for the HPA had failed first; with a pollingInterval
    of 10, 2.12.1 did not fall back either.
  workaround: >-
    From KEDA 2.19, set failureThreshold to 0, so that the first failure falls back and the scalers
    are kept; a restart of the operator during the outage defeats that. Or read the number through a
    prometheus or metrics-api trigger.
  triggers: [kafka, redis]
  symptoms:
    - the fallback never starts

fallback-serves-zero:
  title: A fallback serves the HPA 0
  source: https://github.com/kedacore/keda/issues/4249
  cause: >-
    A fallback works by serving the HPA a metric that comes out at the fallback count. KEDA 2.8 and
    2.9 serve 0 instead, so the HPA takes the target down again after each poll.
  workaround: Upgrade to KEDA 2.10.

job-field-dropped:
  title: A field of a ScaledJob does not reach its Jobs
  source: https://kubernetes.io/docs/reference/command-line-tools-reference/feature-gates/
  cause: >-
    The API server drops a field of a Job while its feature gate is off, and an older KEDA's CRD
    drops it from the ScaledJob. The Jobs run without it, and change their behaviour with the
    upgrade that keeps it.
  workaround: >-
    Use versions of Kubernetes and KEDA that both have the field, or leave it out until you do.

negative-metric:
  title: A metric below zero sends the target to its maximum
  source: https://github.com/kubernetes/kubernetes/pull/127050
  cause: >-
    The HPA controller divides the metric by its target. From Kubernetes 1.34 it takes a negative
    quotient for one that has overflowed, and so for the highest count.
  workaround: Keep the value at 0 or above, as with clamp_min in a query or max in a formula.

stored-value-forbidden:
  title: A stored value that a newer CRD forbids blocks every change
  source: https://github.com/kubernetes/enhancements/issues/4008
  cause: >-
    The API server checks the whole object at each update, even the values that stay as they are. So
    it refuses an edit of another field, and the removal of KEDA's finalizer. From Kubernetes 1.30
    it lets unchanged values pass.
  workaround: >-
    Correct the value before you upgrade KEDA. Afterwards, correct it in the same edit, even on an
    object that is being deleted.

unknown-field:
  title: A misspelt field is dropped without a word
  source: https://github.com/kubernetes/enhancements/issues/2885
  cause: >-
    The API server drops a field that the CRD does not have, so KEDA's default applies. Before
    Kubernetes 1.25 it neither warns nor, if asked to, refuses.
  workaround: >-
    Upgrade to Kubernetes 1.25, and apply with strict field validation. Before that, only a client
    that validates can tell.
