<View className="k-task k-check">
  <Style>
{% include "style.css" %}
  </Style>
  <View className="k-top">
    <HyperText name="sentences" value="$sentences_html" inline="true" selectionEnabled="false"/>
  </View>
  <Header value="Did the new text keep the meaning?"/>
  <Choices name="meaning" toName="sentences" choice="single-radio" showInline="true" required="true" requiredMessage="Please say whether the meaning was kept.">
    <Choice value="Yes, it is kept" alias="kept" hotkey="k"/>
    <Choice value="No, it is lost or altered" alias="lost" hotkey="l"/>
  </Choices>
  <View className="k-list">
    <Header value="If not, which change did it?"/>
    <Choices name="changes" toName="sentences" value="$changes" choice="multiple"/>
  </View>
  <Choices name="whole" toName="sentences" choice="multiple">
    <Choice value="No one change: it is the text as a whole" alias="whole" hotkey="h"/>
  </Choices>
  <View visibleWhen="choice-selected" whenTagName="meaning" whenChoiceValue="lost">
    <Header value="Or select the words that did it."/>
    {% for side in ("complex", "simple") %}
    <Labels name="{{ side }}_words" toName="{{ side }}_text">
      <Label value="At fault" background="#d97706" selected="true"/>
    </Labels>
    <Text name="{{ side }}_text" value="${{ side }}" granularity="word"/>
    {% endfor %}
  </View>
</View>
