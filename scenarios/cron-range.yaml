title: A cron schedule with a range of weekdays
source: https://github.com/kedacore/keda/issues/2034
cause: The cron scaler of KEDA 2.4 refuses any schedule that has a hyphen in it.
workaround: Use KEDA 2.5 or later.
triggers: [cron]
symptoms:
  - range or hyphenated inputs are not allowed

steps:
  # The window may be open or closed: nothing here depends on the replicas.
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      metadata: {name: app}
      spec:
        scaleTargetRef: {name: app}
        minReplicaCount: 1
        maxReplicaCount: 6
        triggers:
          - type: cron
            metadata: {timezone: UTC, start: "30 7 * * 1-5", end: "30 18 * * 1-5", desiredReplicas: "1"}

want: created
wantReason: hpa-created
known:
  - keda: "<2.5"
    outcome: error
    reason: reconcile-fails
    symptom: range or hyphenated inputs are not allowed
    cause: From 2.5.0 a cron parser checks the schedule (kedacore/keda#2038).
