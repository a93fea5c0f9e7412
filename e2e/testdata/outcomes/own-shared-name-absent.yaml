title: A reference to that name, with no such object
steps:
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      metadata: {name: app}
      spec:
        scaleTargetRef: {name: app}
        triggers:
          - {type: prometheus, authenticationRef: {name: login, kind: ClusterTriggerAuthentication}, metadata: {serverAddress: "${METRIC_SERVER}", metricName: jobs, query: jobs, threshold: "1", authModes: bearer}}
want: created
