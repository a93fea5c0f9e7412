title: A switch in a trigger is written "True", as Python and Ansible print it
source: https://github.com/kedacore/keda/pull/6326
foundBy: explore
cause: >-
  The declarative parser first read switches as JSON, which has only true and false. The code that
  it replaced also took True, TRUE, 1 and 0. The link is to the change that brought those back.
workaround: Write true or false in lower case.
patterns:
  - 'value "(True|TRUE|T|t|1|False|FALSE|F|f|0)": unable to unmarshal to field type bool'
requires: {keda: ">=2.8"}

steps:
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      metadata: {name: app}
      spec:
        scaleTargetRef: {name: app}
        triggers:
          - type: prometheus
            metadata: {serverAddress: "${METRIC_SERVER}", metricName: jobs, query: sum(jobs), threshold: "2", ignoreNullValues: "True"}

want: created
wantReason: hpa-created
known:
  - keda: ">=2.15, <2.17"
    outcome: error
    reason: reconcile-fails
    symptom: unable to unmarshal to field type bool
    cause: 2.15.0 moved the prometheus scaler to that parser. Fixed in 2.17.0.
