title: A target that is expected at zero, and is active
steps:
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      metadata: {name: app}
      spec:
        scaleTargetRef: {name: app}
        pollingInterval: 1
        cooldownPeriod: 0
        triggers:
          - {type: metrics-api, metadata: {url: "${METRIC_SERVER}/api/v1/query", valueLocation: value, targetValue: "1"}}
  - expect: {kind: Deployment, name: app, fields: {spec.replicas: 0}}
want: created
