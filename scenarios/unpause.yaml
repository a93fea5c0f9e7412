title: A ScaledObject is paused, and then the annotation is removed
source: https://github.com/kedacore/keda/issues/4044
cause: >-
  Before KEDA 2.11.1, removing the annotation does not start a reconcile. The HPA stays pinned at
  the paused count until something else starts one.
workaround: Change anything in the spec when you remove the annotation.
requires: {keda: ">=2.7"} # for paused-replicas

steps:
  # Up to KEDA 2.12 a change of the HPA's status starts a reconcile, which would hide the fault.
  # At zero replicas the HPA controller writes the status once, and then leaves it alone.
  - apply:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: app}
      spec:
        replicas: 0
        selector: {matchLabels: {app: app}}
        template:
          metadata: {labels: {app: app}}
          spec:
            containers:
              - name: main
                image: registry.k8s.io/pause:3.9
  # Older releases notice a pause only on an object that already had an annotation.
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      metadata:
        name: app
        annotations: {example.com/team: billing}
      spec:
        scaleTargetRef: {name: app}
        minReplicaCount: 0
        maxReplicaCount: 6
        pollingInterval: 1
        triggers:
          - type: cron
            metadata: {timezone: UTC, start: "${CRON+2h}", end: "${CRON+3h}", desiredReplicas: "3"}
  - expect:
      kind: HorizontalPodAutoscaler
      name: keda-hpa-app
      fields:
        status.conditions[?(@.type=="ScalingActive")].reason: ScalingDisabled
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      metadata:
        name: app
        annotations: {example.com/team: billing, autoscaling.keda.sh/paused-replicas: "0"}
      spec:
        scaleTargetRef: {name: app}
        minReplicaCount: 0
        maxReplicaCount: 6
        pollingInterval: 1
        triggers:
          - type: cron
            metadata: {timezone: UTC, start: "${CRON+2h}", end: "${CRON+3h}", desiredReplicas: "3"}
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      metadata:
        name: app
        annotations: {example.com/team: billing}
      spec:
        scaleTargetRef: {name: app}
        minReplicaCount: 0
        maxReplicaCount: 6
        pollingInterval: 1
        triggers:
          - type: cron
            metadata: {timezone: UTC, start: "${CRON+2h}", end: "${CRON+3h}", desiredReplicas: "3"}
  - expect:
      kind: HorizontalPodAutoscaler
      name: keda-hpa-app
      fields: {spec.maxReplicas: 6}

want: created
wantReason: hpa-created
known:
  - keda: "<2.11.1"
    outcome: wrong
    reason: unmet
    symptom: spec.maxReplicas is 1, not 6
    cause: From 2.11.1 the operator reacts to the removal too (kedacore/keda#4733).
