title: A server-side apply of a Deployment with replicas, after KEDA has scaled it
source: https://github.com/kubernetes/kubernetes/pull/98377
cause: >-
  A write to the scale subresource did not make the writer the owner of spec.replicas. The next
  apply so met no conflict, and set the count back.
workaround: >-
  Leave replicas out of the Deployment's manifest. That also avoids the conflict on later versions.
requires: {keda: ">=2.8"}

steps:
  - apply:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: app}
      spec:
        replicas: 1
        selector: {matchLabels: {app: app}}
        template:
          metadata: {labels: {app: app}}
          spec:
            containers:
              - {name: main, image: none, resources: {requests: {cpu: 100m}}}
    serverSide: true
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      metadata: {name: app}
      spec:
        scaleTargetRef: {name: app}
        minReplicaCount: 1
        maxReplicaCount: 4
        pollingInterval: 1
        triggers:
          - type: metrics-api
            metadata: {url: "${METRIC_SERVER}/api/v1/query", valueLocation: value, targetValue: "1"}
  - metric: 3
  - expect: {kind: Deployment, name: app, fields: {spec.replicas: 3}, stays: true}
  - apply:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: app}
      spec:
        replicas: 1
        selector: {matchLabels: {app: app}}
        template:
          metadata: {labels: {app: app}}
          spec:
            containers:
              - {name: main, image: none, resources: {requests: {cpu: 100m}}}
    serverSide: true
    mayBeRejected: true

want: created
wantReason: hpa-created
known:
  - kubernetes: "<1.22"
    outcome: wrong
    reason: unmet
    symptom: spec.replicas is 1, not 3
    cause: From Kubernetes 1.22 the apply is refused, as a conflict with the HPA controller.
