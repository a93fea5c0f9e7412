title: A ScaledJob has a podFailurePolicy, and no restartPolicy
source: https://github.com/kubernetes/kubernetes/pull/113360
cause: >-
  KEDA fills in the restartPolicy OnFailure, and a podFailurePolicy needs Never. The ScaledJob is
  ready, but the API server refuses each of its Jobs.
workaround: Set restartPolicy to Never in the Job's template.
symptoms:
  - is supported when podFailurePolicy is specified
patterns:
  - 'podFailurePolicy\.rules(\[\d+\])?\.onPodConditions: Required value'
requires: {keda: ">=2.8"}

steps:
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledJob
      metadata: {name: app}
      spec:
        jobTargetRef:
          podFailurePolicy:
            rules: [{action: FailJob, onExitCodes: {operator: In, values: [42]}}]
          template: {spec: {containers: [{name: main, image: none}]}}
        maxReplicaCount: 1
        pollingInterval: 1
        triggers:
          - type: metrics-api
            metadata: {url: "${METRIC_SERVER}/api/v1/query", valueLocation: value, targetValue: "1"}

want: created
wantReason: job-ready
known:
  - keda: ">=2.9, <2.12"
    outcome: rejected
    reason: refused-by-schema
    symptom: "onPodConditions: Required value"
    cause: The CRD of these releases demands onPodConditions in each rule, also in one about exit codes.
  - kubernetes: ">=1.26"
    keda: ">=2.12"
    outcome: error
    reason: job-refused
    symptom: podFailurePolicy
    cause: Earlier versions of Kubernetes drop the policy, and so does KEDA's CRD before 2.9.
