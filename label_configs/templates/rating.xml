<View className="k-task">
  <Style>
{% include "style.css" %}
  </Style>
  <View className="k-top">
    <HyperText name="sentences" value="$sentences_html" inline="true" selectionEnabled="false"/>
  </View>
  {% for name, question in (
    ("fluency", "Fluency: is the new text correct, natural English? 1 is broken, 5 is flawless."),
    ("simplicity", "Simplicity: is it easier to read than the original? 1 is harder, 3 the same, 5 much easier."),
    ("adequacy", "Adequacy: does it keep the original's meaning? 1 is not at all, 5 is fully."),
  ) %}
  <Header value="{{ question }}"/>
  <Rating name="{{ name }}" toName="sentences" maxRating="5" size="large" required="true" requiredMessage="Please rate {{ name }}."/>
  {% endfor %}
  <Header value="Did anything go wrong? Tick all that apply."/>
  <Choices name="failure_types" toName="sentences" choice="multiple">
    <Choice value="Something important was left out" alias="left-out" hotkey="l"/>
    <Choice value="A word was replaced by one that does not fit" alias="faulty-synonym" hotkey="w"/>
    <Choice value="Information was added that the original lacks" alias="added" hotkey="a"/>
  </Choices>
</View>
