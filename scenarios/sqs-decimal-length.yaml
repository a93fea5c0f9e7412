title: An aws-sqs-queue trigger has a queueLength with a fraction
source: https://github.com/kedacore/keda/issues/5497
foundBy: explore
cause: >-
  queueLength must be whole. Older releases log that and scale by the default of 5, which is what the
  link reports. Newer ones stop scaling the object instead; no report found of that. The messageCount of
  azure-servicebus changed alike.
workaround: Write a whole number. To keep the replicas as they were, write 5.
triggers: [aws-sqs-queue, azure-servicebus]
class: trap
patterns:
  - 'SQS queue metadata: unable to set param "queueLength" value "\d*\.\d+"'
requires: {keda: ">=2.9"} # for awsEndpoint

steps:
  - apply:
      apiVersion: v1
      kind: Secret
      metadata: {name: login}
      stringData: {key: made-up}
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: TriggerAuthentication
      metadata: {name: login}
      spec:
        secretTargetRef:
          - {parameter: awsAccessKeyID, name: login, key: key}
          - {parameter: awsSecretAccessKey, name: login, key: key}
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      metadata: {name: app}
      spec:
        scaleTargetRef: {name: app}
        triggers:
          - type: aws-sqs-queue
            metadata: {queueURL: "http://sqs.${STAND_IN}/1/orders", awsEndpoint: "http://sqs.${STAND_IN}", awsRegion: eu-west-1, queueLength: "2.5"}
            authenticationRef: {name: login}
  - expect: {kind: HorizontalPodAutoscaler, name: keda-hpa-app, fields: {"spec.metrics[0].external.target.averageValue": 2500m}}

want: rejected
wantReason: [refused-by-webhook, refused-by-schema]
known:
  - keda: "<2.17"
    outcome: wrong
    reason: unmet
    symptom: averageValue is 5, not 2500m
    cause: The HPA gets a target of 5.
  - keda: ">=2.17"
    outcome: error
    reason: reconcile-fails
    symptom: unable to set param "queueLength" value
    cause: 2.17.0 moved the scaler to the declarative parser (kedacore/keda#6358), which has no such fallback.
