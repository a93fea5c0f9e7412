title: The target takes a variable from an optional Secret that does not exist
source: https://github.com/kedacore/keda/issues/2658
cause: >-
  The operator resolves every variable of the target's container, whether or not a trigger uses
  it. Before KEDA 2.8.2 it overlooks that a reference is optional.
workaround: Create the Secret, even if it is empty.
symptoms:
  - Optional:*true,} for env

steps:
  - apply:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: app}
      spec:
        selector: {matchLabels: {app: app}}
        template:
          metadata: {labels: {app: app}}
          spec:
            containers:
              - name: main
                image: registry.k8s.io/pause:3.9
                env:
                  - name: LICENSE
                    valueFrom: {secretKeyRef: {name: missing, key: license, optional: true}}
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
            metadata: {timezone: UTC, start: "${CRON+2h}", end: "${CRON+3h}", desiredReplicas: "3"}

want: created
wantReason: hpa-created
known:
  - keda: "<2.8.2"
    outcome: error
    reason: reconcile-fails
    symptom: Optional:*true,} for env LICENSE
    cause: Fixed in 2.9.0 and carried back to 2.8.2 (kedacore/keda#3568).
