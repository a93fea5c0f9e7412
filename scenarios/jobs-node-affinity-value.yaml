title: The Jobs of a ScaledJob have a node affinity, one of whose values is no label value
source: https://github.com/kubernetes/kubernetes/pull/128212
cause: >-
  A newer API server checks the values of a required node affinity. It spares a Deployment that is
  already stored, but each Job of a ScaledJob is new, and so is refused.
workaround: Remove the value, which no node can have.
patterns:
  - 'Job\.batch "[^"]*" is invalid: \S*nodeSelectorTerms\.matchExpressions\.values: Invalid value: "[^"]*": a valid label'
class: trap
requires: {keda: ">=2.8"}

steps:
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledJob
      metadata: {name: app}
      spec:
        jobTargetRef:
          template:
            spec:
              restartPolicy: Never
              containers: [{name: main, image: none}]
              affinity:
                nodeAffinity:
                  requiredDuringSchedulingIgnoredDuringExecution:
                    nodeSelectorTerms:
                      - matchExpressions: [{key: pool, operator: In, values: [batch, spot pool]}]
        maxReplicaCount: 1
        pollingInterval: 1
        triggers:
          - type: metrics-api
            metadata: {url: "${METRIC_SERVER}/api/v1/query", valueLocation: value, targetValue: "1"}

want: created
wantReason: job-ready
known:
  - kubernetes: ">=1.33"
    outcome: error
    reason: job-refused
    symptom: a valid label must be an empty string
    cause: Kubernetes 1.33 added the check.
