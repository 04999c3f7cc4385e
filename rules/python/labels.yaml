# What a prompt's own words say of the value that follows them. They make a guess only where flow
# has found no cause, and where the text is built again for each request.
#
# Each entry is a regular expression. It is searched for in the last line before the value, in lower
# case and with single spaces in place of punctuation.

clock:
  - (current|local|system) (date (and |& )?|utc |local )?(date)?time(stamp)?( utc| local)?( is)?( now)?$
  - (time|date and time) (now )?is( now)?$
  - 현재 ?(날짜 ?(및|와)? ?)?(시간|시각|일시)(은|는)?$
  - (当前|现在的?)(日期和?)?时间(是|为)?$
state:
  - (relevant|related|retrieved|recalled) (\w+ )?(memor(y|ies)|context|documents?|knowledge|information|facts|passages|chunks)
  - (search|retrieval) results
  - (recent|previous|latest|last) (\w+ )?(conversations?|messages|actions|steps|events|errors|activity|turns|observations)
  - (chat|conversation|action|event) (history|stream)
  - current (\w+ )?(state|status|plan|progress|step|iteration|turn|round|todos?|todo list|task list|mood|screen)( is)?$
  - (so far|remaining|iteration|todos|todo list|scratchpad|working memory)$
  - 관련 ?(기억|문서|정보)|검색 ?결과|검색된|최근 ?대화|대화 ?(기록|내역)|현재 ?상태
  - 相关的?(记忆|文档|知识)|(检索|搜索)结果|最近的?(对话|消息|聊天)|(对话|聊天)(历史|记录)|当前状态
