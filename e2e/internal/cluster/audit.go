package cluster

// KEDAUser is the identity of all of KEDA's programs.
const KEDAUser = "system:serviceaccount:keda:keda-operator"

// AuditPolicy records what outcomes are decided from: KEDA's writes to HPAs with their bodies,
// whether a webhook failed open, each time that the HPA controller looks at a target of any kind,
// and the answer to each attempt to create a Job or to scale a target. A rule cannot name the scale
// subresource of every group, so the last but one takes all updates that the one before it leaves.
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
  - level: RequestResponse
    users: ["` + KEDAUser + `"]
    verbs: [create]
    resources: [{group: batch, resources: [jobs]}]
  - level: None
    resources: [{group: autoscaling}, {group: coordination.k8s.io}, {group: keda.sh}, {group: "", resources: [configmaps, events, secrets]}]
  - level: RequestResponse
    users: ["` + KEDAUser + `", "system:kube-controller-manager", "system:serviceaccount:kube-system:horizontal-pod-autoscaler"]
    verbs: [update]
  - level: None
`
