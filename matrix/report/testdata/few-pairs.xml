<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="keda-compat" tests="12" failures="1" errors="3" skipped="0">
  <testsuite name="1.26.15/2.8.2 (process)" tests="3" failures="0" errors="0" skipped="0" timestamp="2026-01-02T03:04:05">
    <properties>
      <property name="kubernetes" value="1.26.15"></property>
      <property name="keda" value="2.8.2"></property>
      <property name="backend" value="process"></property>
      <property name="source" value="packages"></property>
    </properties>
    <testcase name="cpu-before-memory" classname="1.26.15/2.8.2 (process)" time="1.500">
      <system-out>outcome: incompatible&#xA;verdict: known-issue&#xA;operator: no matches for kind &#34;HorizontalPodAutoscaler&#34; in version &#34;autoscaling/v2&#34;&#xA;logs: logs/1.26.15-2.8.2&#xA;reproduce: keda-compat run --k8s 1.26.15 --keda 2.8.2 --scenario cpu-before-memory --backend process --source packages&#xA;</system-out>
    </testcase>
    <testcase name="lowercase" classname="1.26.15/2.8.2 (process)" time="1.500">
      <system-out>outcome: incompatible&#xA;verdict: known-issue&#xA;operator: no matches for kind &#34;HorizontalPodAutoscaler&#34; in version &#34;autoscaling/v2&#34;&#xA;logs: logs/1.26.15-2.8.2&#xA;reproduce: keda-compat run --k8s 1.26.15 --keda 2.8.2 --scenario lowercase --backend process --source packages&#xA;</system-out>
    </testcase>
    <testcase name="window-too-long" classname="1.26.15/2.8.2 (process)" time="1.500">
      <system-out>outcome: incompatible&#xA;verdict: known-issue&#xA;operator: no matches for kind &#34;HorizontalPodAutoscaler&#34; in version &#34;autoscaling/v2&#34;&#xA;logs: logs/1.26.15-2.8.2&#xA;reproduce: keda-compat run --k8s 1.26.15 --keda 2.8.2 --scenario window-too-long --backend process --source packages&#xA;</system-out>
    </testcase>
  </testsuite>
  <testsuite name="1.26.15/2.12.1 (process)" tests="3" failures="0" errors="0" skipped="0" timestamp="2026-01-02T03:04:05">
    <properties>
      <property name="kubernetes" value="1.26.15"></property>
      <property name="keda" value="2.12.1"></property>
      <property name="backend" value="process"></property>
      <property name="source" value="packages"></property>
    </properties>
    <testcase name="cpu-before-memory" classname="1.26.15/2.12.1 (process)" time="1.500">
      <system-out>outcome: loop&#xA;verdict: known-issue&#xA;message: the operator keeps rewriting the HPA&#xA;HPA writes: 2, 2, 3 after 3 status changes; 2 after an extra label&#xA;difference: spec.metrics: sent cpu, memory; stored memory, cpu&#xA;cause: The API server moves the cpu metric last.&#xA;workaround: List the cpu trigger last.&#xA;report: https://example.com/issues/1&#xA;logs: logs/1.26.15-2.12.1&#xA;reproduce: keda-compat run --k8s 1.26.15 --keda 2.12.1 --scenario cpu-before-memory --backend process --source packages&#xA;</system-out>
    </testcase>
    <testcase name="lowercase" classname="1.26.15/2.12.1 (process)" time="1.500">
      <system-out>outcome: error&#xA;verdict: known-issue&#xA;operator: HorizontalPodAutoscaler.autoscaling &#34;keda-hpa-app&#34; is invalid: spec.metrics[0].external.target.type: Invalid value: &#34;value&#34;: must be either Utilization, Value, or AverageValue&#xA;report: a colleague&#xA;logs: logs/1.26.15-2.12.1&#xA;reproduce: keda-compat run --k8s 1.26.15 --keda 2.12.1 --scenario lowercase --backend process --source packages&#xA;</system-out>
    </testcase>
    <testcase name="window-too-long" classname="1.26.15/2.12.1 (process)" time="1.500">
      <system-out>outcome: rejected&#xA;verdict: ok&#xA;message: schema: stabilizationWindowSeconds in body should be less than or equal to 3600&#xA;logs: logs/1.26.15-2.12.1&#xA;reproduce: keda-compat run --k8s 1.26.15 --keda 2.12.1 --scenario window-too-long --backend process --source packages&#xA;</system-out>
    </testcase>
  </testsuite>
  <testsuite name="1.26.15/2.13.1 (process)" tests="3" failures="1" errors="0" skipped="0" timestamp="2026-01-02T03:04:05">
    <properties>
      <property name="kubernetes" value="1.26.15"></property>
      <property name="keda" value="2.13.1"></property>
      <property name="backend" value="process"></property>
      <property name="source" value="packages"></property>
    </properties>
    <testcase name="cpu-before-memory" classname="1.26.15/2.13.1 (process)" time="1.500">
      <system-out>outcome: created with redundant-update&#xA;verdict: ok&#xA;message: KEDA made the HPA&#xA;warning: redundant-update (audit-log): the HPA is rewritten on each reconcile&#xA;logs: logs/1.26.15-2.13.1&#xA;reproduce: keda-compat run --k8s 1.26.15 --keda 2.13.1 --scenario cpu-before-memory --backend process --source packages&#xA;</system-out>
    </testcase>
    <testcase name="lowercase" classname="1.26.15/2.13.1 (process)" time="1.500">
      <failure message="error: HorizontalPodAutoscaler.autoscaling &#34;keda-hpa-app&#34; is invalid: spec.metrics[0].external.target.type: Invalid value: &#34;value&#34;: must be either Utilization, Value, or AverageValue">outcome: error&#xA;verdict: unexpected&#xA;expected: created, but saw error&#xA;operator: HorizontalPodAutoscaler.autoscaling &#34;keda-hpa-app&#34; is invalid: spec.metrics[0].external.target.type: Invalid value: &#34;value&#34;: must be either Utilization, Value, or AverageValue&#xA;logs: logs/1.26.15-2.13.1&#xA;reproduce: keda-compat run --k8s 1.26.15 --keda 2.13.1 --scenario lowercase --backend process --source packages&#xA;</failure>
    </testcase>
    <testcase name="window-too-long" classname="1.26.15/2.13.1 (process)" time="1.500">
      <system-out>outcome: rejected&#xA;verdict: ok&#xA;message: schema: stabilizationWindowSeconds in body should be less than or equal to 3600&#xA;logs: logs/1.26.15-2.13.1&#xA;reproduce: keda-compat run --k8s 1.26.15 --keda 2.13.1 --scenario window-too-long --backend process --source packages&#xA;</system-out>
    </testcase>
  </testsuite>
  <testsuite name="1.26.15/2.18.3 (process)" tests="3" failures="0" errors="3" skipped="0" timestamp="2026-01-02T03:04:05">
    <properties>
      <property name="kubernetes" value="1.26.15"></property>
      <property name="keda" value="2.18.3"></property>
      <property name="backend" value="process"></property>
      <property name="source" value="packages"></property>
    </properties>
    <testcase name="cpu-before-memory" classname="1.26.15/2.18.3 (process)" time="1.500">
      <error message="not-run: two modules could not be fetched">outcome: not-run&#xA;verdict: inconclusive&#xA;message: two modules could not be fetched&#xA;logs: logs/1.26.15-2.18.3&#xA;reproduce: keda-compat run --k8s 1.26.15 --keda 2.18.3 --scenario cpu-before-memory --backend process --source packages&#xA;</error>
    </testcase>
    <testcase name="lowercase" classname="1.26.15/2.18.3 (process)" time="1.500">
      <error message="not-run: two modules could not be fetched">outcome: not-run&#xA;verdict: inconclusive&#xA;message: two modules could not be fetched&#xA;logs: logs/1.26.15-2.18.3&#xA;reproduce: keda-compat run --k8s 1.26.15 --keda 2.18.3 --scenario lowercase --backend process --source packages&#xA;</error>
    </testcase>
    <testcase name="window-too-long" classname="1.26.15/2.18.3 (process)" time="1.500">
      <error message="not-run: two modules could not be fetched">outcome: not-run&#xA;verdict: inconclusive&#xA;message: two modules could not be fetched&#xA;logs: logs/1.26.15-2.18.3&#xA;reproduce: keda-compat run --k8s 1.26.15 --keda 2.18.3 --scenario window-too-long --backend process --source packages&#xA;</error>
    </testcase>
  </testsuite>
</testsuites>
