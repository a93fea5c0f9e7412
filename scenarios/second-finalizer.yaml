title: A ScaledObject with a second finalizer is deleted after its target
source: https://github.com/kedacore/keda/pull/5317
cause: >-
  The operator removes its finalizer with an update. The webhook of KEDA 2.10 to 2.12 validates
  that update unless no finalizer is left, and denies it because the cpu trigger's target is gone.
workaround: Delete the ScaledObject before its target.
triggers: [cpu, memory]

steps:
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      metadata:
        name: app
        finalizers: [example.com/backup]
      spec:
        scaleTargetRef: {name: app}
        minReplicaCount: 1
        maxReplicaCount: 6
        triggers:
          - {type: cpu, metricType: Utilization, metadata: {value: "70"}}
  - delete: {kind: Deployment, name: app}
  - delete: {kind: ScaledObject, name: app}

want: deleted
wantReason: released
known:
  - keda: ">=2.10, <2.13"
    outcome: error
    reason: reconcile-fails
    symptom: 'denied the request: Deployment.apps "app" not found'
    cause: >-
      The webhook came in 2.10.0 (kedacore/keda#3755), and lets the removal of any finalizer pass
      from 2.13.0 (kedacore/keda#5317).
