title: A fallback that depends on the current replicas of an Argo Rollout comes into play
source: https://github.com/kedacore/keda/pull/6992
cause: >-
  For any target but a Deployment or a StatefulSet, the fallback reads the replicas through a client
  that was never set.
workaround: Upgrade to KEDA 2.18, or leave fallback.behavior at static.
requires: {keda: ">=2.17"}
alone: true

steps:
  # Only the scale subresource matters, so this definition has no more.
  - apply:
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: rollouts.argoproj.io}
      spec:
        group: argoproj.io
        scope: Namespaced
        names: {kind: Rollout, plural: rollouts}
        versions:
          - name: v1alpha1
            served: true
            storage: true
            schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
            subresources:
              scale: {specReplicasPath: .spec.replicas, statusReplicasPath: .status.replicas, labelSelectorPath: .status.selector}
  - apply:
      apiVersion: argoproj.io/v1alpha1
      kind: Rollout
      metadata: {name: worker}
      spec: {replicas: 1}
      status: {replicas: 1, selector: app=worker}
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      metadata: {name: app}
      spec:
        scaleTargetRef: {apiVersion: argoproj.io/v1alpha1, kind: Rollout, name: worker}
        minReplicaCount: 1
        maxReplicaCount: 8
        pollingInterval: 1
        fallback: {failureThreshold: 1, replicas: 3, behavior: currentReplicasIfHigher}
        triggers:
          - type: metrics-api
            metricType: AverageValue
            metadata: {url: "${METRIC_SERVER}/api/v1/query", valueLocation: value, targetValue: "1"}
  - metric: fail
  - expect: {apiVersion: argoproj.io/v1alpha1, kind: Rollout, name: worker, fields: {spec.replicas: 3}}

want: created
wantReason: hpa-created
known:
  - keda: "2.17"
    outcome: crash
    reason: crashed
    symptom: nil pointer dereference
    cause: The operator panics once the threshold is passed. Fixed in 2.18.0.
