// The only file that includes libcurl.

#include "github/http.hpp"

#include <cstdlib>
#include <type_traits>

#include <curl/curl.h>
#include <fmt/format.h>

#include "support/text.hpp"

namespace nearmiss::http {
namespace {

template <class T, auto Free>
using Owned = std::unique_ptr<T, std::integral_constant<decltype(Free), Free>>;

std::string url_part(CURLU* url, CURLUPart part, unsigned flags = 0) {
  char* text = nullptr;
  curl_url_get(url, part, &text, flags);
  const Owned<char, curl_free> owner(text);
  return text == nullptr ? "" : text;
}

CURL* new_easy_handle() {
  // Older versions of libcurl cannot be initialised by two threads at once.
  static const CURLcode kInitialised = curl_global_init(CURL_GLOBAL_DEFAULT);
  return kInitialised == CURLE_OK ? curl_easy_init() : nullptr;
}

}  // namespace

std::optional<Url> parse_url(const std::string& text, const std::string& base) {
  const Owned<CURLU, curl_url_cleanup> url(curl_url());
  if (!base.empty() && curl_url_set(url.get(), CURLUPART_URL, base.c_str(), 0) != CURLUE_OK)
    return std::nullopt;
  if (text.empty() || curl_url_set(url.get(), CURLUPART_URL, text.c_str(), 0) != CURLUE_OK)
    return std::nullopt;
  Url parsed{url_part(url.get(), CURLUPART_URL), url_part(url.get(), CURLUPART_SCHEME),
             lower(url_part(url.get(), CURLUPART_HOST)),
             url_part(url.get(), CURLUPART_PORT, CURLU_DEFAULT_PORT),
             url_part(url.get(), CURLUPART_PATH)};
  if (!is_one_of(parsed.scheme, {"http", "https"})) return std::nullopt;
  return parsed;
}

std::string percent_encoded(std::string_view text) {
  if (text.empty()) return {};
  const Owned<char, curl_free> encoded(
      curl_easy_escape(nullptr, text.data(), static_cast<int>(text.size())));
  return encoded ? encoded.get() : "";
}

std::string_view Head::field(std::string_view name) const {
  const auto found = fields.find(name);
  return found == fields.end() ? std::string_view{} : found->second;
}

/// libcurl pushes bytes and a ByteSource is pulled, so the transfer is driven only while someone
/// waits for bytes. Connections are not reused: when a reused one dies, libcurl sends the request
/// again by itself, and that would post a comment twice.
class Exchange::Transfer {
 public:
  explicit Transfer(Request request) : request_(std::move(request)) {
    if (!easy_ || !multi_) {
      finish(CURLE_FAILED_INIT);
      return;
    }
    configure();
    curl_multi_add_handle(multi_.get(), easy_.get());
    wait_for_bytes();
    curl_easy_getinfo(easy_.get(), CURLINFO_RESPONSE_CODE, &head.status);
  }
  Transfer(const Transfer&) = delete;
  Transfer& operator=(const Transfer&) = delete;
  ~Transfer() { curl_multi_remove_handle(multi_.get(), easy_.get()); }

  Result<size_t> read(std::span<char> buffer) {
    wait_for_bytes();
    const size_t count = received_.copy(buffer.data(), buffer.size(), served_);
    served_ += count;
    if (count == 0 && failure) return *failure;
    return count;
  }

  Head head;
  MaybeError failure;
  bool failure_is_lasting = false;

 private:
  using Clock = std::chrono::steady_clock;

  void configure() {
    CURL* easy = easy_.get();
    // Without the empty Expect, libcurl waits for leave to send a long body.
    request_.headers.emplace_back("Expect:");
    for (const std::string& header : request_.headers)
      headers_.reset(curl_slist_append(headers_.release(), header.c_str()));
    curl_easy_setopt(easy, CURLOPT_URL, request_.url.c_str());
    curl_easy_setopt(easy, CURLOPT_HTTPHEADER, headers_.get());
    curl_easy_setopt(easy, CURLOPT_ACCEPT_ENCODING, "");
    curl_easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(easy, CURLOPT_SUPPRESS_CONNECT_HEADERS, 1L);
    curl_easy_setopt(easy, CURLOPT_HEADERFUNCTION, &Transfer::on_header);
    curl_easy_setopt(easy, CURLOPT_HEADERDATA, this);
    curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, &Transfer::on_body);
    curl_easy_setopt(easy, CURLOPT_WRITEDATA, this);
    // A company's own certificate authority, named as it is for the curl command.
    for (const char* variable : {"SSL_CERT_FILE", "CURL_CA_BUNDLE"}) {
      const char* bundle = std::getenv(variable);
      if (bundle != nullptr && *bundle != '\0') curl_easy_setopt(easy, CURLOPT_CAINFO, bundle);
    }
    if (request_.method == "GET") return;
    curl_easy_setopt(easy, CURLOPT_CUSTOMREQUEST, request_.method.c_str());
    curl_easy_setopt(easy, CURLOPT_POSTFIELDSIZE, static_cast<long>(request_.body.size()));
    curl_easy_setopt(easy, CURLOPT_POSTFIELDS, request_.body.data());
  }

  static size_t on_header(char* data, size_t /*one*/, size_t size, void* self) {
    Head& reply = static_cast<Transfer*>(self)->head;
    const std::string_view line(data, size);
    if (line.starts_with("HTTP/")) reply.fields.clear();
    if (contains(line, ":")) reply.fields[lower(before(line, ":"))] = trim(after(line, ":"));
    return size;
  }

  static size_t on_body(char* data, size_t /*one*/, size_t size, void* self) {
    static_cast<Transfer*>(self)->received_.append(data, size);
    return size;
  }

  void wait_for_bytes() {
    if (served_ < received_.size()) return;
    received_.clear();
    served_ = 0;
    const Clock::time_point deadline = Clock::now() + request_.timeout;
    while (!is_done_) {
      int count = 0;
      if (curl_multi_perform(multi_.get(), &count) != CURLM_OK) finish(CURLE_RECV_ERROR);
      if (const CURLMsg* done = curl_multi_info_read(multi_.get(), &count))
        finish(done->data.result);
      if (is_done_ || !received_.empty()) return;
      if (Clock::now() >= deadline) {
        finish(CURLE_OPERATION_TIMEDOUT);
      } else {
        constexpr int kMillisecondsAtMost = 200;
        curl_multi_poll(multi_.get(), nullptr, 0, kMillisecondsAtMost, nullptr);
      }
    }
  }

  void finish(CURLcode code) {
    is_done_ = true;
    if (code == CURLE_OK) return;
    const std::string cause = code == CURLE_OPERATION_TIMEDOUT
                                  ? fmt::format("timed out after {} s", request_.timeout.count())
                                  : curl_easy_strerror(code);
    failure = Error{fmt::format("the connection to {} failed: {}",
                                parse_url(request_.url).value_or(Url{}).host, cause)};
    failure_is_lasting = code == CURLE_PEER_FAILED_VERIFICATION ||
                         code == CURLE_SSL_CACERT_BADFILE || code == CURLE_FAILED_INIT;
  }

  Request request_;
  Owned<curl_slist, curl_slist_free_all> headers_;
  Owned<CURL, curl_easy_cleanup> easy_{new_easy_handle()};
  Owned<CURLM, curl_multi_cleanup> multi_{curl_multi_init()};
  std::string received_;
  size_t served_ = 0;
  bool is_done_ = false;
};

Exchange::Exchange(Request request) : transfer_(std::make_unique<Transfer>(std::move(request))) {}

Exchange::~Exchange() = default;

const Head& Exchange::head() const {
  return transfer_->head;
}

Result<size_t> Exchange::read(std::span<char> buffer) {
  return transfer_->read(buffer);
}

const MaybeError& Exchange::failure() const {
  return transfer_->failure;
}

bool Exchange::failure_is_lasting() const {
  return transfer_->failure_is_lasting;
}

}  // namespace nearmiss::http
