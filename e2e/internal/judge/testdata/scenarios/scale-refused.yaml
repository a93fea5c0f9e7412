title: The minimum is more than the target's schema allows
steps:
  - apply:
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: pools.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Pool, plural: pools}
        versions:
          - name: v1
            served: true
            storage: true
            subresources:
              status: {}
              scale: {specReplicasPath: .spec.replicas, statusReplicasPath: .status.replicas}
            schema:
              openAPIV3Schema:
                type: object
                properties:
                  spec: {type: object, properties: {replicas: {type: integer, maximum: 10}}}
                  status: {type: object, x-kubernetes-preserve-unknown-fields: true}
  - apply: {apiVersion: example.com/v1, kind: Pool, metadata: {name: pool}, spec: {replicas: 0}}
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      metadata: {name: pool}
      spec:
        scaleTargetRef: {apiVersion: example.com/v1, kind: Pool, name: pool}
        minReplicaCount: 11
        triggers:
          - {type: metrics-api, metadata: {url: "${METRIC_SERVER}/api/v1/query", valueLocation: value, targetValue: "1"}}
want: created
