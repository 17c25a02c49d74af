<View className="k-task">
  <Style>
{% include "style.css" %}
  </Style>
  <View className="k-top">
    <HyperText name="sentences" value="$sentences_html" inline="true" selectionEnabled="false"/>
  </View>
  <HyperText name="typed_rule" value="$rule_html" inline="true" selectionEnabled="false"/>
  <Choices name="verdict" toName="sentences" choice="single-radio" required="true">
    <Choice value="Accept: it describes a change in this pair" alias="accepted" hotkey="a"/>
    <Choice value="Reject: it does not" alias="rejected" hotkey="r"/>
  </Choices>
</View>
