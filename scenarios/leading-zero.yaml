title: A number in a trigger starts with a zero, as in "05"
source: https://github.com/kedacore/keda/issues/5797
foundBy: explore
cause: >-
  The declarative parser reads numbers as JSON, which allows no leading zero. The code that it
  replaced took them as decimal. Each scaler changed in a release of its own. The link is to that
  move; no report found.
workaround: Write the number without the zero.
patterns:
  - 'value "0\d+(\.\d+)?": unable to unmarshal to field type (float|int)'
requires: {keda: ">=2.8"}

steps:
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      metadata: {name: app}
      spec:
        scaleTargetRef: {name: app}
        triggers:
          - type: kubernetes-workload
            metadata: {podSelector: app=backend, value: "2", activationValue: "05"}

want: created
wantReason: hpa-created
known:
  - keda: ">=2.16"
    outcome: error
    reason: reconcile-fails
    symptom: unable to set param "activationValue" value "05"
    cause: 2.16.0 moved the kubernetes-workload scaler to the declarative parser.
