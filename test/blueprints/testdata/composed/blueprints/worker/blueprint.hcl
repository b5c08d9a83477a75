share = ["tags"]
open  = ["data.sky_image.access", "sky_service.job.rule"]

input "loudness" {
  from    = "alert.level"
  default = 7
}

input "days" {
  from    = "job.rule.expiry.days"
  default = 30
}

input "image" { from = "job.task.image" }
input "sidecars" { adds = "job.task" }
input "pagers.team" { type = string }
