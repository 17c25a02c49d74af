{% extends "task.xml" %}
{% from "parts.xml" import choice %}
{% block controls %}
  <View className="k-indent k-verdict">
    <HyperText name="typed_rule" value="$rule_html" inline="true" selectionEnabled="false"/>
    <Choices name="verdict" toName="sentences" choice="single-radio" required="true">
      {{ choice("Accept: it describes a change in this pair", "a", "accepted") }}
      {{ choice("Reject: it does not", "r", "rejected") }}
    </Choices>
  </View>
{% endblock %}
