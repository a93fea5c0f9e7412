title: Another of the same name, without the token
steps:
  - apply:
      apiVersion: v1
      kind: Secret
      metadata: {name: login, namespace: keda}
      stringData: {token: made-up}
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ClusterTriggerAuthentication
      metadata: {name: login}
      spec: {secretTargetRef: [{parameter: password, name: login, key: token}]}
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      metadata: {name: app}
      spec:
        scaleTargetRef: {name: app}
        triggers:
          - {type: prometheus, authenticationRef: {name: login, kind: ClusterTriggerAuthentication}, metadata: {serverAddress: "${METRIC_SERVER}", metricName: jobs, query: jobs, threshold: "1", authModes: bearer}}
want: created
