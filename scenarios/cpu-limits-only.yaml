title: A cpu trigger on a target that sets a cpu limit and no request
source: https://github.com/kedacore/keda/issues/4802
cause: >-
  The webhook wants a cpu request on every container. Kubernetes gives a pod its limit as the
  request, but the webhook of KEDA 2.10 to 2.12 does not count that.
workaround: Set resources.requests.cpu on every container.
triggers: [cpu, memory]
field: spec.template.spec.containers[*].resources.limits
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
            containers:
              - name: main
                image: registry.k8s.io/pause:3.9
                resources: {limits: {cpu: 250m}}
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
  - keda: ">=2.10, <2.13"
    outcome: rejected
    reason: refused-by-webhook
    symptom: doesn't have the cpu request defined
    cause: >-
      The webhook came in 2.10.0 (kedacore/keda#3755), and accepts a limit from 2.13.0
      (kedacore/keda#4802).
