title: A ScaledObject with an empty list of triggers
source: https://github.com/kedacore/keda/issues/5520
cause: >-
  KEDA sends an HPA without metrics, and the API server fills in its default of 80% cpu. The
  target then scales on a metric that nobody asked for.
workaround: Add a trigger, or leave the whole ScaledObject out.
symptoms:
  - sent none; stored cpu
  - no triggers defined in the ScaledObject
  - spec.triggers in body should have at least 1 items

steps:
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      metadata: {name: app}
      spec:
        scaleTargetRef: {name: app}
        minReplicaCount: 1
        maxReplicaCount: 6
        triggers: []

want: rejected
wantReason: [refused-by-webhook, refused-by-schema]
wantSymptom:
  - no triggers defined in the ScaledObject
  - spec.triggers in body should have at least 1 items
known:
  - keda: "<2.13"
    outcome: loop
    reason: hpa-rewritten
    symptom: sent none; stored cpu
    cause: >-
      KEDA finds one metric where it sent none, and writes again at each change of the HPA's
      status.
  - keda: "2.13"
    outcome: created
    reason: hpa-created
    cause: >-
      2.13.0 ignores changes of the HPA's status, which ends the loop. The webhook refuses the
      empty list from 2.14.0 (kedacore/keda#5520).
