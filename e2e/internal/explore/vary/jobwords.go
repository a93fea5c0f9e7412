package vary

// jobWords are for the texts in a Job's spec that take only some words or one form, of which a CRD
// says nothing. A key is the end of a field's path, without the positions in lists.
var jobWords = map[string][]string{
	"completionMode":         {"Indexed", "NonIndexed"},
	"managedBy":              {"kubernetes.io/job-controller", "example.com/queue"},
	"podReplacementPolicy":   {"Failed", "TerminatingOrFailed"},
	"rules.action":           {"FailJob", "Ignore", "Count", "FailIndex"},
	"onExitCodes.operator":   {"In", "NotIn"},
	"onPodConditions.type":   {"DisruptionTarget"},
	"onPodConditions.status": {"True", "False", "Unknown"},
	"succeededIndexes":       {"0", "0-1"},

	"spec.restartPolicy":        {"Never", "OnFailure"},
	"dnsPolicy":                 {"ClusterFirst", "ClusterFirstWithHostNet", "Default"},
	"os.name":                   {"linux", "windows"},
	"preemptionPolicy":          {"Never", "PreemptLowerPriority"},
	"finalizers":                {"example.com/keep"},
	"tolerations.operator":      {"Exists", "Equal", "Lt", "Gt"},
	"tolerations.effect":        {"NoSchedule", "PreferNoSchedule", "NoExecute"},
	"whenUnsatisfiable":         {"DoNotSchedule", "ScheduleAnyway"},
	"nodeAffinityPolicy":        {"Honor", "Ignore"},
	"nodeTaintsPolicy":          {"Honor", "Ignore"},
	"matchExpressions.operator": {"Exists", "DoesNotExist"},

	"fsGroupChangePolicy":      {"Always", "OnRootMismatch"},
	"seLinuxChangePolicy":      {"Recursive", "MountOption"},
	"supplementalGroupsPolicy": {"Merge", "Strict"},
	"appArmorProfile.type":     {"RuntimeDefault", "Unconfined"},
	"seccompProfile.type":      {"RuntimeDefault", "Unconfined"},
	"procMount":                {"Default", "Unmasked"},

	"containerName":              {"main"},
	"restartPolicy":              {"Always", "Never", "OnFailure"},
	"restartPolicyRules.action":  {"Restart"},
	"exitCodes.operator":         {"In", "NotIn"},
	"resizePolicy.resourceName":  {"cpu", "memory"},
	"resizePolicy.restartPolicy": {"NotRequired", "RestartContainer"},
	"imagePullPolicy":            {"Always", "IfNotPresent", "Never"},
	"terminationMessagePolicy":   {"File", "FallbackToLogsOnError"},
	"stopSignal":                 {"SIGTERM", "SIGUSR1"},
	"protocol":                   {"TCP", "UDP", "SCTP"},
	"scheme":                     {"HTTP", "HTTPS"},
	"fieldRef.apiVersion":        {"v1"},
	"fieldRef.fieldPath":         {"metadata.name", "spec.nodeName", "status.podIPs", "status.hostIPs"},
	"resourceFieldRef.resource":  {"limits.cpu", "requests.memory"},
}
