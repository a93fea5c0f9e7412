title: The minimum is zero, the pods are busy, and the only other trigger is a closed cron window
source: https://github.com/kedacore/keda/issues/6057
cause: >-
  A cpu trigger cannot keep a target above zero once there is a trigger of another type. Upstream
  intends that, but before 2.11 the pods stayed, so an upgrade takes a busy workload to zero.
workaround: To keep the pods on any release, set minReplicaCount to 1.
triggers: [cpu, memory]
requires: {keda: ">=2.8"}

steps:
  - readings: {cpu: 150}
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      metadata: {name: app}
      spec:
        scaleTargetRef: {name: app}
        minReplicaCount: 0
        maxReplicaCount: 8
        pollingInterval: 1
        cooldownPeriod: 0
        advanced:
          horizontalPodAutoscalerConfig:
            behavior:
              scaleDown: {stabilizationWindowSeconds: 0}
        triggers:
          - {type: cpu, metricType: Utilization, metadata: {value: "50"}}
          - type: cron
            metadata: {timezone: UTC, start: "${CRON+2h}", end: "${CRON+3h}", desiredReplicas: "2"}
  - expect: {kind: Deployment, name: app, fields: {spec.replicas: 0}}

want: created
wantReason: hpa-created
known:
  - keda: "<2.11"
    outcome: wrong
    reason: unmet
    symptom: in Deployment app, spec.replicas is 3, not 0
    cause: >-
      A cpu trigger always counts as active, so the target stays at the count that the cpu asks for.
      Changed in 2.11.0 (kedacore/keda#4269).
