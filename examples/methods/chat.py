"""A chat model mends and titles the groups. Set IDEASTACK_JUDGE_URL and IDEASTACK_JUDGE_MODEL first."""

import ideastack

answers = ["pizza", "Pasta kochen", "un buen libro", "read a novel", "Wandern", "a long walk", "des sushis"]
result = ideastack.group(answers, prompt="What makes a good weekend?", method="chat")
for group in result.groups:
    print(f"{group.name}: {', '.join(item.text for item in group.items)}")
print(result.details.get("chat_failure", "The model answered"), f"({result.details['chat_tokens']} tokens)")
