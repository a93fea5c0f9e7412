title: The Jobs of a ScaledJob have a pod anti-affinity, one of whose values is no label value
source: https://github.com/kubernetes/kubernetes/pull/113699
cause: >-
  A newer API server checks the values of a label selector. It spares a Deployment that is already
  stored, but each Job of a ScaledJob is new, and so is refused.
workaround: Write each value as an item of its own.
patterns:
  - 'Job\.batch "[^"]*" is invalid: \S*pod(Anti)?Affinity\S*labelSelector\.matchExpressions\.values: Invalid value: "[^"]*": a valid label'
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
                podAntiAffinity:
                  requiredDuringSchedulingIgnoredDuringExecution:
                    - topologyKey: kubernetes.io/hostname
                      labelSelector:
                        matchExpressions: [{key: app, operator: In, values: ["web, api"]}]
        maxReplicaCount: 1
        pollingInterval: 1
        triggers:
          - type: metrics-api
            metadata: {url: "${METRIC_SERVER}/api/v1/query", valueLocation: value, targetValue: "1"}

want: created
wantReason: job-ready
known:
  - kubernetes: ">=1.26"
    outcome: error
    reason: job-refused
    symptom: a valid label must be an empty string
    cause: Kubernetes 1.26 added the check.
