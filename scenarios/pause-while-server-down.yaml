title: An object is paused at zero while its trigger's database is down
source: https://github.com/kedacore/keda/issues/4253
cause: The paused count is set by a poll, and a poll ends early if it cannot connect.
workaround: Upgrade to KEDA 2.20, or scale the workload to zero by hand as well.
# On 2.9 the polls that end early cannot be counted, so there would be no verdict.
requires: {keda: "2.8 || >=2.10"}

steps:
  - metric: 3
  - apply:
      apiVersion: v1
      kind: Secret
      metadata: {name: login}
      stringData: {connectionString: "app:made-up@tcp(mysql.${STAND_IN}:3306)/shop"}
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: TriggerAuthentication
      metadata: {name: login}
      spec:
        secretTargetRef:
          - {parameter: connectionString, name: login, key: connectionString}
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      metadata: {name: app, annotations: {team: shop}}
      spec: &spec
        scaleTargetRef: {name: app}
        minReplicaCount: 1
        maxReplicaCount: 8
        pollingInterval: 1
        triggers:
          - type: mysql
            metadata: {query: SELECT COUNT(*) FROM orders, queryValue: "1"}
            authenticationRef: {name: login}
  - expect: {kind: Deployment, name: app, fields: {spec.replicas: 3}}
  - metric: fail
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      metadata:
        name: app
        annotations: {team: shop, autoscaling.keda.sh/paused-replicas: "0"}
      spec: *spec
  - expect: {kind: Deployment, name: app, fields: {spec.replicas: 0}}
  - metric: 3
  # Only some releases keep the HPA of a paused object.
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      metadata:
        name: app
        annotations: {team: shop}
      spec: *spec

want: created
wantReason: hpa-created
known:
  - keda: ">=2.10, <2.20"
    outcome: wrong
    reason: unmet
    symptom: in Deployment app, spec.replicas is 3, not 0
    cause: The target keeps its replicas. Fixed in 2.20.0 (kedacore/keda#7663).
