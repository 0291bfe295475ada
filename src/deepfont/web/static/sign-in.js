// Trades the server's token for a cookie. The token is never put in an address, or stored.

const [form, token, refused] = ["sign-in", "token", "refused"].map((id) => document.getElementById(id));

form.onsubmit = async () => {
  const headers = { Authorization: `Bearer ${token.value.trim().replace(/[^ -~]/g, "?")}` };
  const answer = await fetch("session", { method: "POST", headers }).catch(() => null);
  if (answer?.ok) return location.reload();
  const cause = answer?.status === 401 ? "That is not the token." : (await answer?.json().catch(() => null))?.error;
  refused.textContent = cause ?? "deepfont is not answering.";
  token.select();
};
