title: A StatefulSet with whenScaled Delete goes to zero
source: https://github.com/kubernetes/enhancements/issues/1847
cause: >-
  Older API servers drop the policy, so the claims stay. Once a newer one stores it, each scale to
  zero deletes all claims, and with them the data.
workaround: >-
  Upgrade to Kubernetes 1.27. If the data must outlast an idle time, set whenScaled to Retain before
  you do.
requires: {keda: ">=2.8"}

steps:
  - pods: ready
  - apply:
      apiVersion: apps/v1
      kind: StatefulSet
      metadata: {name: app}
      spec:
        serviceName: app
        persistentVolumeClaimRetentionPolicy: {whenScaled: Delete}
        selector: {matchLabels: {app: app}}
        template:
          metadata: {labels: {app: app}}
          spec: {containers: [{name: main, image: none}]}
        volumeClaimTemplates:
          - metadata: {name: data}
            spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      metadata: {name: app}
      spec:
        scaleTargetRef: {kind: StatefulSet, name: app}
        maxReplicaCount: 2
        pollingInterval: 1
        cooldownPeriod: 0
        triggers:
          - type: metrics-api
            metadata: {url: "${METRIC_SERVER}/api/v1/query", valueLocation: value, targetValue: "1"}
  - expect: {kind: PersistentVolumeClaim, count: 1}
  - metric: 0
  - expect: {kind: StatefulSet, name: app, fields: {spec.replicas: 0}}
  - expect: {kind: PersistentVolumeClaim, count: 0}

want: created
wantReason: hpa-created
known:
  - kubernetes: "<1.27"
    outcome: wrong
    reason: unmet
    symptom: expected 0 of kind PersistentVolumeClaim
    cause: The feature gate StatefulSetAutoDeletePVC is on by default from Kubernetes 1.27.
