title: The Jobs of a ScaledJob have a DNS search domain with an underscore
source: https://github.com/kubernetes/kubernetes/pull/130128
cause: >-
  KEDA's CRD admits any domain, but older API servers allow no underscore. The ScaledJob is ready,
  and each of its Jobs is refused.
workaround: Leave the domain out and use full host names, or upgrade to Kubernetes 1.33.
patterns:
  - 'dnsConfig\.searches: Invalid value: "[a-z0-9.-]*_[a-z0-9_.-]*"'
requires: {keda: ">=2.8"}

steps:
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledJob
      metadata: {name: app}
      spec:
        jobTargetRef:
          template:
            spec:
              restartPolicy: Never
              containers: [{name: main, image: none}]
              dnsConfig: {searches: [_sites.example.com]}
        maxReplicaCount: 1
        pollingInterval: 1
        triggers:
          - type: metrics-api
            metadata: {url: "${METRIC_SERVER}/api/v1/query", valueLocation: value, targetValue: "1"}

want: created
wantReason: job-ready
known:
  - kubernetes: "<1.33"
    outcome: error
    reason: job-refused
    symptom: dnsConfig.searches[0]
    cause: The feature gate RelaxedDNSSearchValidation is on from Kubernetes 1.33.
