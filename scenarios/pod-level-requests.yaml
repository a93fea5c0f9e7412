title: A cpu trigger on a target that sets its requests on the pod, not on the container
source: https://github.com/kedacore/keda/issues/8113
cause: >-
  The webhook wants a cpu request on every container. Requests on the pod need Kubernetes 1.34,
  and the webhook counts them from KEDA 2.21.
workaround: Set resources.requests.cpu on every container.
triggers: [cpu, memory]
field: spec.template.spec.resources.requests
symptoms:
  - doesn't have the cpu request defined
  - doesn't have the memory request defined
usualCause: >-
  The container has neither a request nor a limit for that resource. Give it a request.
requires: {keda: ">=2.7"} # for metricType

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
            resources: {requests: {cpu: 250m}}
            containers:
              - name: main
                image: registry.k8s.io/pause:3.9
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      metadata: {name: app}
      spec:
        scaleTargetRef: {name: app}
        minReplicaCount: 1
        maxReplicaCount: 6
        triggers:
          - {type: cpu, metricType: Utilization, metadata: {value: "70"}}

want: created
wantReason: hpa-created
known:
  - kubernetes: "<1.34"
    keda: ">=2.10"
    outcome: rejected
    reason: refused-by-webhook
    symptom: doesn't have the cpu request defined
    cause: >-
      The feature gate PodLevelResources is off or absent before Kubernetes 1.34. The API server
      drops the field, so the webhook rightly finds no request.
  - kubernetes: ">=1.34"
    keda: ">=2.10, <2.21"
    outcome: rejected
    reason: refused-by-webhook
    symptom: doesn't have the cpu request defined
    cause: >-
      The webhook looks only at containers. From 2.21.0, verifyCPUMemoryScalers reads the pod's
      requests too.
