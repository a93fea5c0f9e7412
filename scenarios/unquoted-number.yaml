title: A number without quotes in a trigger's metadata
source: https://github.com/kedacore/keda/issues/1183
cause: The schema takes only text in a trigger's metadata, and YAML reads a bare 70 as a number.
workaround: Put every value in metadata in quotes.
patterns:
  - 'spec\.triggers\.metadata\.\w+ in body must be of type string'

steps:
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      metadata: {name: app}
      spec:
        scaleTargetRef: {name: app}
        minReplicaCount: 1
        maxReplicaCount: 6
        triggers:
          - {type: cpu, metricType: Utilization, metadata: {value: 70}}

want: rejected
wantReason: refused-by-schema
wantSymptom: in body must be of type string
