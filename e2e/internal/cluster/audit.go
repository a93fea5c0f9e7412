package cluster

// KEDAUser is the identity of all of KEDA's programs.
const KEDAUser = "system:serviceaccount:keda:keda-operator"

// AuditPolicy records what outcomes are decided from: KEDA's writes to HPAs with their bodies,
// whether a webhook failed open, and each time that the HPA controller looks at a target, of any kind.
const AuditPolicy = `apiVersion: audit.k8s.io/v1
kind: Policy
omitStages: [RequestReceived, ResponseStarted]
rules:
  - level: RequestResponse
    users: ["` + KEDAUser + `"]
    verbs: [create, update, patch]
    resources: [{group: autoscaling, resources: [horizontalpodautoscalers]}]
  - level: Metadata
    verbs: [create, update, patch]
    resources: [{group: keda.sh, resources: [scaledobjects, scaledjobs, triggerauthentications, clustertriggerauthentications]}]
  - level: Metadata
    users: ["system:kube-controller-manager", "system:serviceaccount:kube-system:horizontal-pod-autoscaler"]
    verbs: [get]
  - level: None
`
