title: A ScaledJob is switched off with maxReplicaCount 0
source: https://github.com/kedacore/keda/pull/7533
foundBy: explore
cause: >-
  The operator takes a maximum of 0, and starts no Job. The CRD now demands at least 1, so the
  manifest can no longer be applied. The link is to that change; no report found.
workaround: 'Pause the ScaledJob with the annotation autoscaling.keda.sh/paused: "true".'
requires: {keda: ">=2.8"}

steps:
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledJob
      metadata: {name: app}
      spec:
        jobTargetRef: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: none}]}}}
        maxReplicaCount: 0
        pollingInterval: 1
        triggers:
          - type: metrics-api
            metadata: {url: "${METRIC_SERVER}/api/v1/query", valueLocation: value, targetValue: "1"}
  - expect: {kind: Job, count: 0}

want: created
wantReason: job-ready
known:
  - keda: ">=2.20"
    outcome: rejected
    reason: refused-by-schema
    symptom: spec.maxReplicaCount in body should be greater than or equal to 1
    cause: 2.20.0 added a minimum to the CRD.
