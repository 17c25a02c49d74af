{% extends "task.xml" %}
{% from "parts.xml" import choice, keycap, markup %}
{% block controls %}
  <View className="k-indent">
    {% call markup("keys") %}
    <p class="k-title"><span class="k-with-plugin">Press 1 to 5 for each question in turn. A question's letter goes back to it.</span><span class="k-without-plugin">Each press of a question's letter raises its mark by one.</span></p>
    {% endcall %}
    {% for name, key, question, lowest, highest in (
      ("fluency", "f", "Is the new text correct, natural English?", "broken", "flawless"),
      ("simplicity", "s", "Is it easier to read than the original? 3 is no easier and no harder.", "harder", "much easier"),
      ("adequacy", "m", "Does it keep the meaning of the original?", "not at all", "fully"),
    ) %}
    <View className="k-scale k-{{ name }}">
      {% call markup(name ~ "_question") %}<p>{{ keycap(key) }}<b>{{ name | capitalize }}.</b> {{ question }}</p>{% endcall %}
      <View className="k-marks">
        <Header value="{{ lowest }}"/>
        <Rating name="{{ name }}" toName="sentences" maxRating="5" hotkey="{{ key }}" required="true" requiredMessage="Please rate {{ name }}."/>
        <Header value="{{ highest }}"/>
      </View>
    </View>
    {% endfor %}
    <Header value="Did anything go wrong? Tick all that apply."/>
    <Choices name="failure_types" toName="sentences" choice="multiple">
      {{ choice("Something important was left out", "l", "left-out") }}
      {{ choice("A word was replaced by one that does not fit", "w", "faulty-synonym") }}
      {{ choice("Information was added that the original lacks", "a", "added") }}
    </Choices>
  </View>
{% endblock %}
