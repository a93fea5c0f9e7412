title: A prometheus trigger has a bearer token, and its target is a custom kind without a pod template
source: https://github.com/kedacore/keda/issues/4695
cause: >-
  For a target without containers KEDA reports the pod identity "none", and the prometheus scaler
  takes that for an identity which cannot be combined with a token.
workaround: Upgrade to KEDA 2.11.1, or give the target a pod template.
triggers: [prometheus]
symptoms:
  - pod identity cannot be enabled with other auth types
usualCause: >-
  The trigger has both a pod identity and another kind of login. Keep one of them.
requires: {keda: ">=2.8"}

steps:
  - apply:
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: workers.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Worker, plural: workers}
        versions:
          - name: v1alpha1
            served: true
            storage: true
            schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
            subresources:
              scale: {specReplicasPath: .spec.replicas, statusReplicasPath: .status.replicas, labelSelectorPath: .status.selector}
  - apply:
      apiVersion: example.com/v1alpha1
      kind: Worker
      metadata: {name: worker}
      spec: {replicas: 1}
      status: {replicas: 1, selector: app=worker}
  - apply:
      apiVersion: v1
      kind: Secret
      metadata: {name: login}
      stringData: {bearerToken: made-up}
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: TriggerAuthentication
      metadata: {name: login}
      spec:
        secretTargetRef:
          - {parameter: bearerToken, name: login, key: bearerToken}
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      metadata: {name: app}
      spec:
        scaleTargetRef: {apiVersion: example.com/v1alpha1, kind: Worker, name: worker}
        minReplicaCount: 1
        maxReplicaCount: 8
        pollingInterval: 1
        triggers:
          - type: prometheus
            metadata: {serverAddress: "http://prometheus.${STAND_IN}", metricName: jobs, query: sum(jobs), threshold: "1", authModes: bearer}
            authenticationRef: {name: login}
  - expect: {request: headers=Authorization}

want: created
wantReason: hpa-created
known:
  - keda: ">=2.10, <2.11.1"
    outcome: error
    reason: reconcile-fails
    symptom: pod identity cannot be enabled with other auth types
    cause: The scaler cannot be built, so there is no HPA. Fixed in 2.11.1.
